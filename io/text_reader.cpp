#include "io/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "io/flat_file_header.hpp"
#include "io/huge_pages.hpp"
#include "io/line_reader.hpp"
#include "io/packed_format.hpp"
#include "io/residues.hpp"

namespace swsearch::io {
namespace {

std::size_t indentation(std::string_view text) {
    return std::ranges::find_if_not(text, is_space) - text.begin();
}

/// For messages: short, and safe on a terminal.
std::string printable(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown;
    for (const char byte : text.substr(0, longest)) {
        shown +=
            byte >= ' ' && byte <= '~' ? std::string{byte} : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
    }
    return text.size() > longest ? shown + "..." : shown;
}

class text_reader final : public sequence_reader {
public:
    text_reader(std::unique_ptr<input_file> file, reader_options options)
        : file_(std::move(file)), options_(std::move(options)), lines_(*file_) {}

    sequence_chunk next(chunk_limits limits) override {
        if (lines_.line_number() == 0) {
            advance();
        }
        text_.reserve(std::min(limits.bytes, usual_bytes_ + usual_bytes_ / 8));
        std::vector<std::pair<std::size_t, std::size_t>> ends;
        while (has_line_ && ends.size() < limits.sequences && text_.size() < limits.bytes) {
            if (read_record()) {
                ends.emplace_back(header_end_, text_.size());
            }
        }
        usual_bytes_ = text_.size();

        const auto text = std::make_shared<const large_string>(std::exchange(text_, {}));
        const std::string_view all = *text;
        sequence_chunk chunk;
        chunk.storage.push_back(text);
        chunk.first_non_nucleotide = std::exchange(first_non_nucleotide_, {});
        chunk.headers.reserve(ends.size());
        chunk.residues.reserve(ends.size());
        std::size_t start = 0;
        for (const auto& [header_end, end] : ends) {
            chunk.add(all.substr(start, header_end - start), all.substr(header_end, end - header_end));
            start = end;
        }
        return chunk;
    }

    [[nodiscard]] std::optional<double> progress() const override { return file_->progress(); }
    [[nodiscard]] const std::string& name() const override { return file_->name(); }

private:
    /// Moves to the next line that is neither blank nor a comment, past its indentation.
    void advance() {
        while ((has_line_ = lines_.advance())) {
            if (!lines_.text().empty() && is_residue(lines_.text().front())) [[likely]] {
                return;
            }
            // Files joined by cat have a mark in the middle too.
            lines_.skip(lines_.text().starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
            lines_.skip(indentation(lines_.text()));
            if (lines_.text().starts_with(';')) {
                consume_line([](std::string_view) {});
            } else if (!lines_.text().empty()) {
                return;
            }
        }
    }

    template <class consumer>
    void consume_line(consumer consume) {
        do {
            consume(lines_.text());
        } while (!lines_.ends_line() && lines_.advance());
    }

    [[nodiscard]] char mark() const { return lines_.text().front(); }

    /// Appends a header and its residues to text_, or nothing if the record has no residues.
    bool read_record() {
        const std::uint64_t header_line = lines_.line_number();
        header_start_ = header_end_ = text_.size();
        if (mark() == '>') {
            read_header();
            read_residues_until('>');
        } else if (mark() == '@') {
            read_header();
            read_residues_until('+');
            skip_qualities();
        } else if (flat_file_header::starts_record(lines_.text())) {
            read_flat_record();
        } else {
            refuse_line();
        }
        if (text_.size() > header_end_) {
            return true;
        }
        options_.warn(
            fmt::format("{}:{}: record '{}' has no residues and is skipped", name(), header_line, record_id()));
        text_.resize(header_start_);
        return false;
    }

    void read_residues_until(char terminator) {
        symbols_ = 0;
        for (advance(); has_line_ && mark() != terminator; advance()) {
            consume_line([this](std::string_view text) { add_residues(text); });
        }
    }

    void read_flat_record() {
        flat_file_header header;
        for (bool more = true; more && header.read(lines_.text()); more = has_line_ = lines_.advance()) {
            consume_line([](std::string_view) {});
            if (header.ran_into_next_record()) {
                throw error(place(), "the record before this one does not end with '//'");
            }
        }
        text_ += header.text();
        header_end_ = text_.size();
        if (has_line_ && !lines_.text().starts_with("//")) {
            read_residues_until('/');
        }
        if (!has_line_) {
            refuse_record("the file ends before the '//' that closes this record");
        }
        // Lower case is these formats' custom, and masks nothing.
        const auto residues = std::span(text_).subspan(header_end_);
        std::ranges::transform(residues, residues.begin(), upper);
        advance();
    }

    void read_header() {
        lines_.skip(1);
        consume_line([&](std::string_view text) {
            text_ += text.substr(text_.size() == header_start_ ? indentation(text) : 0);
        });
        while (text_.size() > header_start_ && is_space(text_.back())) {
            text_.pop_back();
        }
        header_end_ = text_.size();
    }

    void add_residues(std::string_view text) {
        const std::size_t before = text_.size();
        if (all_residues(text)) [[likely]] {
            text_ += text;
            symbols_ += text.size();
        } else {
            std::ranges::for_each(text, [this](char byte) { add_byte(byte); });
        }
        // Whether the file should be nucleotides is decided later, when this line's number would be gone.
        if (const std::string_view added = std::string_view(text_).substr(before);
            first_non_nucleotide_.empty() && !all_nucleotides(added)) {
            first_non_nucleotide_ = fmt::format("{}: record '{}': '{}'", place(), record_id(),
                                                *std::ranges::find_if_not(added, is_nucleotide));
        }
        if (text_.size() - header_end_ > options_.longest) {
            refuse_record(fmt::format("it is longer than the limit of {} residues", options_.longest));
        }
    }

    void add_byte(char byte) {
        if (is_space(byte)) {
            return;
        }
        ++symbols_;
        if (is_residue(byte)) {
            text_ += byte;
        } else if (byte == '-' || byte == '.') {
            if (!std::exchange(warned_of_gaps_, true)) {
                options_.warn(fmt::format("{}: '-' and '.' in sequences are dropped", place()));
            }
        } else if (byte < '0' || byte > '9') {
            refuse_record(fmt::format("'{}' is not a residue", printable({&byte, 1})));
        }
    }

    /// A line of qualities may start with any mark, so only their count tells where they end.
    void skip_qualities() {
        if (!has_line_) {
            refuse_record("the file ends before the '+' line of this FASTQ record");
        }
        consume_line([](std::string_view) {});
        std::size_t qualities = 0;
        while (qualities < symbols_ && lines_.advance()) {
            consume_line([&](std::string_view text) {
                qualities += std::ranges::count_if(text, [](char byte) { return byte > ' '; });
            });
        }
        if (qualities != symbols_) {
            refuse_record(fmt::format("it has {} residues, but not as many qualities", symbols_));
        }
        advance();
    }

    [[nodiscard]] std::string place() const { return fmt::format("{}:{}", name(), lines_.line_number()); }

    [[nodiscard]] std::string record_id() const {
        return printable(id_of(std::string_view(text_).substr(header_start_, header_end_ - header_start_)));
    }

    [[noreturn]] void refuse_record(std::string_view cause) const {
        throw error(place(), fmt::format("record '{}': {}", record_id(), cause));
    }

    [[noreturn]] void refuse_line() const {
        const std::string_view text = lines_.text();
        if (text.starts_with(packed::magic)) {
            throw error(name(), "a packed database must be a plain file: it cannot be compressed or piped");
        }
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
            throw error(place(), "the file is UTF-16 text; save it as UTF-8");
        }
        throw error(place(),
                    fmt::format("expected '>' (FASTA), '@' (FASTQ), LOCUS (GenBank) or ID (EMBL), but found '{}'",
                                printable(text)));
    }

    std::unique_ptr<input_file> file_;
    reader_options options_;
    line_reader lines_;
    bool has_line_ = false;
    bool warned_of_gaps_ = false;
    std::string first_non_nucleotide_;

    large_string text_;  ///< the chunk's headers and residues, in turn
    std::size_t usual_bytes_ = 0;
    std::size_t header_start_ = 0;
    std::size_t header_end_ = 0;
    std::size_t symbols_ = 0;  ///< of this record, counting those that are dropped: each has a quality in FASTQ
};

}  // namespace

std::unique_ptr<sequence_reader> open_text(std::unique_ptr<input_file> file, reader_options options) {
    return std::make_unique<text_reader>(std::move(file), std::move(options));
}

}  // namespace swsearch::io
