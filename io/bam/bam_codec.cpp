// It calls SeqAn3's format, not its file classes. Those take far longer to compile, want a stream with one header and
// one thread, and parse the header's text without checking where it ends.
#include "io/bam/bam_codec.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <iostream>  // SeqAn3 needs it and does not include it
#include <seqan3/io/sam_file/format_bam.hpp>
#include <sstream>
#include <stdexcept>

namespace swsearch::io {
namespace {

using namespace seqan3::literals;
using bases = std::vector<seqan3::dna16sam>;

struct exposed_format : seqan3::format_bam {
    using format_bam::read_alignment_record;
    using format_bam::write_alignment_record;
};

/// The magic, and zeros for the length of the text and the number of targets.
constexpr std::size_t empty_header_bytes = 12;
constexpr std::size_t most_operations = 65'535;
constexpr std::uint64_t longest_operation = (1U << 28U) - 1;

struct parsed_cigar {
    explicit parsed_cigar(std::string_view text) {
        for (const char* at = text.data(); at != text.data() + text.size(); ++at) {
            std::uint32_t count = 0;
            at = std::from_chars(at, text.data() + text.size(), count).ptr;
            operations.emplace_back(count, seqan3::cigar::operation().assign_char(*at));
            packed.push_back(count << 4U | std::string_view("MIDNS").find(*at));
            target_span += *at == 'M' || *at == 'D' ? count : 0;
        }
    }

    std::vector<seqan3::cigar> operations;
    std::vector<std::uint32_t> packed;
    std::uint64_t target_span = 0;
};

/// The smallest bin of the index that holds the positions from `first` to `last` (section 5.3 of the specification).
std::uint16_t bin_of(std::uint64_t first, std::uint64_t last) {
    for (unsigned level = 5; level > 0; --level) {
        if (const unsigned shift = 29 - 3 * level; first >> shift == last >> shift) {
            return ((1U << 3 * level) - 1) / 7 + (first >> shift);
        }
    }
    return 0;
}

class seqan3_decoder final : public bam_decoder {
public:
    void decode(bam_record_start start, std::string_view rest, sam_record& record) override {
        // SeqAn3 sees an unmapped read without tags, in a file without targets.
        start.target = -1;
        start.bytes = static_cast<std::int32_t>(sizeof start - sizeof start.bytes + rest.size());
        bytes_.append(reinterpret_cast<const char*>(&start), sizeof start).append(rest);
        buffer_.show(bytes_);

        bases_.clear();
        record.name.clear();
        seqan3::sam_flag flags{};
        std::streampos position;
        auto unused = std::ignore;
        format_.read_alignment_record(stream_, seqan3::sam_file_input_options<seqan3::dna16sam>(), unused, header_,
                                      position, bases_, unused, record.name, unused, unused, unused, unused, unused,
                                      unused, flags, unused, unused, unused, unused, unused);
        bytes_.clear();
        record.flags = static_cast<unsigned>(flags);
        record.letters.resize(bases_.size());
        std::ranges::transform(bases_, record.letters.begin(), [](auto base) { return base.to_char(); });
    }

private:
    struct view_buffer : std::streambuf {
        void show(std::string& bytes) { setg(bytes.data(), bytes.data(), bytes.data() + bytes.size()); }
    };

    exposed_format format_;
    seqan3::sam_file_header<> header_;
    /// The first record follows a header.
    std::string bytes_ = std::string(bam_magic).append(empty_header_bytes - bam_magic.size(), '\0');
    view_buffer buffer_;
    std::istream stream_{&buffer_};
    bases bases_;
};

}  // namespace

std::string_view objection_to_bam() {
    return "";
}

std::string encode_bam(const sam_record& record, std::int32_t target_number) {
    parsed_cigar cigar(record.cigar);
    if (cigar.target_span > longest_operation) {
        throw std::length_error("the alignment of '" + record.name + "' is too long for BAM; use --outfmt sam");
    }
    bases letters(record.letters.size());
    std::ranges::transform(record.letters, letters.begin(),
                           [](char letter) { return seqan3::dna16sam().assign_char(letter); });
    const bool is_mapped = (record.flags & sam_flag::unmapped) == 0;
    seqan3::sam_tag_dictionary tags;
    if (is_mapped) {
        tags["AS"_tag] = record.score;
        tags["NM"_tag] = static_cast<std::int32_t>(record.edit_distance);
    }
    // SeqAn3 3.2 would write this tag as text, where the specification has an array.
    if (cigar.operations.size() > most_operations) {
        tags["CG"_tag] = std::move(cigar.packed);
        cigar.operations = {{static_cast<std::uint32_t>(letters.size()), 'S'_cigar_operation},
                            {static_cast<std::uint32_t>(cigar.target_span), 'N'_cigar_operation}};
    }

    std::ostringstream stream;
    stream.exceptions(std::ios::badbit);
    seqan3::sam_file_header<> header;
    using no_row = std::span<seqan3::gapped<char>>;
    using no_mate = std::tuple<std::int32_t, std::optional<std::int32_t>, std::int32_t>;
    exposed_format().write_alignment_record(
        stream, seqan3::sam_file_output_options(), header, letters, std::span<seqan3::phred42>(), record.name, 0,
        std::string_view(), target_number, static_cast<std::int32_t>(record.position) - 1, std::pair<no_row, no_row>(),
        cigar.operations, static_cast<seqan3::sam_flag>(record.flags), is_mapped ? 255 : 0, no_mate(-1, {}, 0), tags, 0,
        0);

    // A format's first record comes with a header, which is not wanted.
    std::string bytes = std::move(stream).str();
    std::uint32_t text_bytes = 0;
    std::memcpy(&text_bytes, &bytes[bam_magic.size()], sizeof text_bytes);
    bytes.erase(0, empty_header_bytes + text_bytes);
    // SeqAn3 3.2 takes the alignment's length for its end when it computes the bin.
    if (is_mapped) {
        const std::uint16_t bin = bin_of(record.position - 1, record.position + cigar.target_span - 2);
        std::memcpy(&bytes[offsetof(bam_record_start, bin)], &bin, sizeof bin);
    }
    return bytes;
}

std::unique_ptr<bam_decoder> make_bam_decoder() {
    return std::make_unique<seqan3_decoder>();
}

}  // namespace swsearch::io
