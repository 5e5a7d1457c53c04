#include "io/bam/bam_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <utility>

#include "io/bam/bam_codec.hpp"
#include "io/bytes/decompressor.hpp"
#include "io/error.hpp"
#include "io/huge_pages.hpp"
#include "io/residues.hpp"

namespace swsearch::io {
namespace {

class bam_reader final : public sequence_reader {
public:
    bam_reader(std::unique_ptr<input_file> file, reader_options options)
        : file_(std::move(file)), source_(*file_), options_(std::move(options)) {}

    sequence_chunk next(chunk_limits limits) override {
        const auto text = std::make_shared<large_string>();
        std::vector<std::pair<std::size_t, std::size_t>> lengths;  // of each header and its residues
        while (lengths.size() < limits.sequences && text->size() < limits.bytes && next_read()) {
            text->append(read_.name).append(read_.letters);
            lengths.emplace_back(read_.name.size(), read_.letters.size());
        }
        sequence_chunk chunk;
        chunk.storage.push_back(text);
        std::string_view rest = *text;
        for (const auto& [header, residues] : lengths) {
            chunk.add(rest.substr(0, header), rest.substr(header, residues));
            rest.remove_prefix(header + residues);
        }
        return chunk;
    }

    [[nodiscard]] std::optional<double> progress() const override { return file_->progress(); }
    [[nodiscard]] const std::string& name() const override { return file_->name(); }

private:
    static constexpr std::uint64_t skips_named = 5;
    /// Memory is taken in such steps, so that a damaged length cannot claim more than the file has.
    static constexpr std::size_t step_bytes = std::size_t{1} << 16U;

    /// False at the end of the file.
    bool next_read() {
        while (!ended_) {
            std::array<char, 4> word{};
            const std::size_t count = read_some(word);
            if (count == 0) {
                end_file();
            } else if (std::string_view(word.data(), count) == bam_magic) {
                // Not only at the start, since files may have been concatenated.
                skip_header();
            } else {
                read_exactly(std::span(word).subspan(count));
                const bool is_kept = read_record(std::bit_cast<std::int32_t>(word));
                ++record_number_;
                if (is_kept) {
                    return true;
                }
            }
        }
        return false;
    }

    void end_file() {
        if (!source_.ends_with_empty_member()) {
            refuse("the file is cut short: it lacks BAM's end-of-file block");
        }
        if (skipped_ > skips_named) {
            options_.warn(fmt::format("{}: in all, {} records without a sequence are skipped", name(), skipped_));
        }
        ended_ = true;
    }

    void skip_header() {
        in_header_ = true;
        skip(read_length());
        for (std::size_t targets = read_length(); targets > 0; --targets) {
            skip(read_length() + sizeof(std::int32_t));  // a name, and the target's length
        }
        in_header_ = false;
    }

    /// False if the record is left out.
    bool read_record(std::int32_t bytes) {
        bam_record_start start{};
        start.bytes = bytes;
        read_exactly(std::span(reinterpret_cast<char*>(&start), sizeof start).subspan(sizeof bytes));
        const std::int64_t letters = start.letters;
        const std::int64_t field_bytes =
            start.name_bytes + 4 * std::int64_t{start.operations} + (letters + 1) / 2 + letters;
        const std::int64_t tag_bytes = bytes - std::int64_t{sizeof start - sizeof bytes} - field_bytes;
        if (start.name_bytes == 0 || letters < 0 || tag_bytes < 0) {
            refuse("it is damaged: its lengths do not add up");
        }
        if ((start.flags & (sam_flag::secondary | sam_flag::supplementary)) != 0) {
            skip(field_bytes + tag_bytes);
            return false;
        }
        if (std::cmp_greater(letters, options_.longest)) {
            refuse(fmt::format("it is longer than the limit of {} residues", options_.longest));
        }
        load(field_bytes);
        if (bytes_[start.name_bytes - 1] != '\0') {
            refuse("it is damaged: its name has no end");
        }
        decoder_->decode(start, bytes_, read_);
        skip(tag_bytes);
        restore_name();
        return restore_letters();
    }

    void restore_name() {
        // Some programs pad names with NULs.
        read_.name.erase(read_.name.find_last_not_of('\0') + 1);
        if (std::ranges::any_of(read_.name, [](unsigned char byte) { return byte < ' '; })) {
            refuse("it is damaged: its name has a control character");
        }
        const unsigned mate = read_.flags & (sam_flag::paired | sam_flag::first_mate | sam_flag::second_mate);
        if (mate == (sam_flag::paired | sam_flag::first_mate)) {
            read_.name += "/1";
        } else if (mate == (sam_flag::paired | sam_flag::second_mate)) {
            read_.name += "/2";
        }
    }

    /// False if there are none.
    bool restore_letters() {
        if (read_.letters.find('=') != std::string::npos) {
            refuse(fmt::format("'{}' has '=' for bases that only the reference holds", read_.name));
        }
        if ((read_.flags & sam_flag::reversed) != 0) {
            read_.letters = reverse_complement(read_.letters);
        }
        if (read_.letters.empty() && ++skipped_ <= skips_named) {
            options_.warn(fmt::format("{}: '{}' has no residues and is skipped", place(), read_.name));
        }
        return !read_.letters.empty();
    }

    std::size_t read_length() {
        std::array<char, 4> word{};
        read_exactly(word);
        const auto length = std::bit_cast<std::int32_t>(word);
        if (length < 0) {
            refuse("it is damaged: a length is negative");
        }
        return length;
    }

    /// Replaces bytes_.
    void load(std::size_t count) {
        bytes_.clear();
        while (bytes_.size() < count) {
            const std::size_t done = bytes_.size();
            bytes_.resize(std::min(count, done + step_bytes));
            read_exactly(std::span(bytes_).subspan(done));
        }
    }

    void skip(std::size_t count) {
        for (; count > 0; count -= bytes_.size()) {
            load(std::min(count, step_bytes));
        }
    }

    void read_exactly(std::span<char> buffer) {
        if (read_some(buffer) < buffer.size()) {
            refuse("the file ends inside it, so it is cut short or damaged");
        }
    }

    std::size_t read_some(std::span<char> buffer) {
        try {
            return source_.read(buffer);
        } catch (const error& failure) {
            // The decoder's message has the file's name, but it knows no records.
            refuse(std::string_view(failure.what()).substr(name().size() + 2));
        }
    }

    [[nodiscard]] std::string place() const {
        return in_header_ ? name() + ": the BAM header" : fmt::format("{}: record {}", name(), record_number_);
    }
    [[noreturn]] void refuse(std::string_view cause) const { throw error(place(), cause); }

    std::unique_ptr<input_file> file_;
    decompressor source_;
    reader_options options_;
    std::unique_ptr<bam_decoder> decoder_ = make_bam_decoder();
    std::string bytes_;
    sam_record read_;
    std::uint64_t record_number_ = 1;  ///< counts those that are left out too
    std::uint64_t skipped_ = 0;
    bool in_header_ = true;
    bool ended_ = false;
};

}  // namespace

bool is_bam(input_file& file) {
    // More than BGZF's header and the longest description of Huffman codes.
    constexpr std::size_t enough_bytes = 1024;
    constexpr int gzip_only = 16;
    std::string start(file.peek(enough_bytes));
    std::string magic(bam_magic.size(), '\0');
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(start.data());
    stream.avail_in = static_cast<uInt>(start.size());
    stream.next_out = reinterpret_cast<Bytef*>(magic.data());
    stream.avail_out = static_cast<uInt>(magic.size());
    if (inflateInit2(&stream, MAX_WBITS + gzip_only) != Z_OK) {
        throw std::bad_alloc();
    }
    // Whichever reader takes the file reports any damage.
    inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    return magic == bam_magic;
}

std::unique_ptr<sequence_reader> open_bam(std::unique_ptr<input_file> file, reader_options options) {
    if (!objection_to_bam().empty()) {
        throw error(file->name(), objection_to_bam());
    }
    return std::make_unique<bam_reader>(std::move(file), std::move(options));
}

}  // namespace swsearch::io
