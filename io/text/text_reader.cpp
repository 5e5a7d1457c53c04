#include "io/text/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/characters.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"
#include "io/text/content_lines.hpp"
#include "io/text/flat_file_header.hpp"
#include "io/text/lookalikes.hpp"
#include "io/text/record_builder.hpp"

namespace swsearch::io {
namespace {

bool is_pir_header(std::string_view line) {
    return line.size() > 4 && line[3] == ';' && is_listed(line.substr(1, 2), " D1 DC DL F1 N1 N3 P1 RC RL XX ");
}

/// Shorter lines, without a header, are a list of words.
constexpr std::size_t shortest_bare_line = 10;

bool looks_like_residues(std::string_view line) {
    return is_bare_sequence(without_end_marks(plain_text(line)));
}

bool is_origin_line(std::string_view line) {
    return line.starts_with("ORIGIN") && unindented(line.substr(6)).empty();
}

class text_reader final : public sequence_reader {
public:
    text_reader(std::unique_ptr<input_file> file, reader_options options)
        : file_(std::move(file)), lines_(*file_), record_(file_->name(), lines_, std::move(options)) {}

    sequence_chunk next(chunk_limits limits) override {
        if (lines_.line_number() == 0) {
            lines_.start();
        }
        record_.start_chunk(limits);
        while (lines_.has_line() && !record_.reaches(limits)) {
            read_record();
        }
        if (!lines_.has_line()) {
            record_.end_file();
        }
        return record_.take_chunk();
    }

    [[nodiscard]] std::optional<double> progress() const override { return file_->progress(); }
    [[nodiscard]] const std::string& name() const override { return file_->name(); }

private:
    using enum record_builder::origin;

    [[nodiscard]] std::string_view line() const { return lines_.text(); }
    [[nodiscard]] bool in_fasta_record() const {
        return lines_.has_line() && lines_.mark() != '>' && !lines_.at_slashes();
    }

    void read_record() {
        const bool is_first = std::exchange(at_start_, false);
        if (lines_.mark() == '>') {
            is_pir_header(line()) ? read_pir() : read_fasta();
        } else if (lines_.mark() == '@') {
            read_fastq();
        } else if (flat_file_header::starts_record(line())) {
            read_flat_record();
        } else if (lines_.at_slashes()) {
            lines_.next();
        } else if (is_first && (looks_like_residues(line()) || is_origin_line(line()))) {
            read_bare_sequence();
        } else if (is_first || flat_file_header::starts_banner(line())) {
            skip_preamble();
        } else {
            refuse_line(lines_.line_number(), printable(line()));
        }
    }

    void read_header() {
        // A line separator may be part of a title, so it ends one only before a sequence.
        if (const std::size_t end = find_line_separator(line()); end != std::string_view::npos) [[unlikely]] {
            const std::string_view rest = line().substr(end + line_separator_bytes);
            const std::string_view following = rest.substr(0, find_line_separator(rest));
            if ((following.size() >= shortest_bare_line || following.size() < rest.size()) &&
                looks_like_residues(following)) {
                lines_.break_line(end, line_separator_bytes);
            }
        }
        lines_.consume([this](std::string_view text) { record_.add_to_header(text); });
        record_.end_header();
    }

    void read_residues() {
        lines_.consume([this](std::string_view text) {
            if (!record_.add_if_tidy(text)) [[unlikely]] {
                if (const std::size_t end = find_line_separator(text); end != std::string_view::npos) {
                    lines_.break_line(end, line_separator_bytes);
                }
                record_.add_untidy(line());
            }
        });
    }

    void read_fasta() {
        record_.start_record(person);
        lines_.skip(1);
        read_header();
        const bool is_sequence = !is_annotation(record_.header());
        for (lines_.next(); in_fasta_record(); lines_.next()) {
            if (is_sequence) {
                read_residues();
                record_.add_similar_lines();
            } else {
                lines_.discard();
            }
        }
        is_sequence ? record_.end_record() : record_.skip_record("is an alignment's annotation");
    }

    /// ">P1;name", a line of description, and residues that end with '*'. Without that it is FASTA with such a name.
    void read_pir() {
        constexpr std::size_t longest_word = 39;
        record_.start_record(person);
        lines_.skip(1);
        read_header();
        // A description of one word looks like residues until the record's end shows what it is.
        std::size_t word = 0;
        bool is_described = false;
        if (lines_.next_of_any_kind() && !line().starts_with('>')) {
            is_described = !all_residues(line());
            if (is_described) {
                record_.add_to_header(" ");
                read_header();
            } else {
                word = line().size();
                read_residues();
            }
            lines_.next();
        }
        for (; in_fasta_record(); lines_.next()) {
            const bool is_note = line().size() > 1 && line()[1] == ';';
            is_note ? lines_.discard() : read_residues();
        }
        if (record_.residues().ends_with('*') && word <= longest_word && word < record_.residues().size()) {
            record_.convert_from_pir(word);
        } else if (is_described) {
            record_.refuse("it starts as a PIR record, but does not end with '*'");
        }
        record_.end_record();
    }

    /// A line of qualities may start with any mark, so only their count tells where they end.
    void read_fastq() {
        record_.start_record(program);
        lines_.skip(1);
        read_header();
        for (lines_.next(); lines_.has_line() && lines_.mark() != '+'; lines_.next()) {
            read_residues();
        }
        if (!lines_.has_line()) {
            record_.refuse("the file ends before the '+' line of this FASTQ record");
        }
        lines_.discard();
        std::size_t qualities = 0;
        while (qualities < record_.symbols() && lines_.advance()) {
            lines_.consume([&](std::string_view text) {
                qualities += std::ranges::count_if(text, [](char byte) { return byte > ' '; });
            });
        }
        if (qualities != record_.symbols()) {
            record_.refuse(fmt::format("it has {} residues, but not as many qualities", record_.symbols()));
        }
        lines_.next();
        record_.end_record();
    }

    void read_flat_record() {
        record_.start_record(program);
        flat_file_header header;
        for (bool more = true; more && header.read(line()); more = lines_.next_of_any_kind()) {
            lines_.discard();
            if (header.ran_into_next_record()) {
                throw error(record_.place(lines_.line_number()), "the record before this one does not end with '//'");
            }
        }
        record_.add_to_header(header.text());
        record_.end_header();
        if (lines_.has_line() && !line().starts_with("//")) {
            for (lines_.next(); lines_.has_line() && lines_.mark() != '/'; lines_.next()) {
                read_residues();
            }
        }
        if (!lines_.has_line() && !header.states_length(record_.residues().size())) {
            record_.refuse("the file ends before the '//' that closes this record");
        }
        // Lower case is these formats' custom, and masks nothing.
        record_.fold_case();
        lines_.next();
        record_.end_record();
    }

    /// Skips a few lines of text before a record, unless they might be a sequence that has lost its header.
    void skip_preamble() {
        constexpr int most_lines = 20;
        const std::uint64_t first_line = lines_.line_number();
        const std::string found = printable(line());
        const bool is_banner = flat_file_header::starts_banner(line());
        for (int count = 0; !lines_.has_line() || (lines_.mark() != '>' && !flat_file_header::starts_record(line()));
             ++count) {
            if (!lines_.has_line() || count == most_lines || !lines_.ends_line() || looks_like_residues(line()) ||
                has_run_of_residues(line()) || line().find('>') != std::string_view::npos) {
                refuse_line(first_line, found);
            }
            lines_.next();
        }
        if (!is_banner) {
            record_.warn(first_line, fmt::format("the text above the first record is skipped: '{}'", found));
        }
    }

    void read_bare_sequence() {
        // Narrower or uneven lines may be a list of peptides or primers.
        constexpr std::size_t usual_line = 50;
        const std::uint64_t first_line = lines_.line_number();
        const std::string found = printable(line());
        record_.start_record(person);
        record_.add_to_header("Query_1");
        record_.end_header();
        if (is_origin_line(line())) {
            lines_.next();
        }
        std::size_t narrowest = SIZE_MAX;  // of all lines but the last
        std::size_t widest = 0;
        for (std::size_t last_width = 0; in_fasta_record(); lines_.next()) {
            const std::size_t before = record_.residues().size();
            if (!looks_like_residues(line())) {
                refuse_line(lines_.line_number(), printable(line()));
            }
            const std::size_t symbols = record_.symbols();
            read_residues();
            if (record_.residues().size() > before) {
                narrowest = before == 0 ? narrowest : std::min(narrowest, last_width);
                last_width = record_.symbols() - symbols;
                widest = std::max(widest, last_width);
            }
        }
        if (lines_.has_line() && lines_.at_slashes()) {
            lines_.next();
        }
        // Comments may be the names of several sequences.
        if (lines_.has_line() || lines_.saw_comment() || narrowest < shortest_bare_line || record_.residues().empty()) {
            refuse_line(first_line, found);
        }
        if (narrowest < std::max(usual_line, widest)) {
            record_.warn(first_line, "there is no header, so all lines are read as one sequence");
        }
        record_.end_record();
    }

    [[noreturn]] void refuse_line(std::uint64_t number, std::string_view found) const {
        throw error(
            record_.place(number),
            fmt::format("expected '>' (FASTA), '@' (FASTQ), LOCUS (GenBank) or ID (EMBL), but found '{}'", found));
    }

    std::unique_ptr<input_file> file_;
    content_lines lines_;
    record_builder record_;
    bool at_start_ = true;
};

}  // namespace

std::unique_ptr<sequence_reader> open_text(std::unique_ptr<input_file> file, reader_options options) {
    return std::make_unique<text_reader>(std::move(file), std::move(options));
}

}  // namespace swsearch::io
