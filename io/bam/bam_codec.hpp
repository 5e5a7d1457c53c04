// Single BAM records, uncompressed. SeqAn3 is behind this header and nowhere else in the program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace swsearch::io {

inline constexpr std::string_view bam_magic = "BAM\1";

/// The bits of SAM's FLAG.
namespace sam_flag {
inline constexpr unsigned paired = 0x1;
inline constexpr unsigned unmapped = 0x4;
inline constexpr unsigned reversed = 0x10;
inline constexpr unsigned first_mate = 0x40;
inline constexpr unsigned second_mate = 0x80;
inline constexpr unsigned secondary = 0x100;
inline constexpr unsigned supplementary = 0x800;
}  // namespace sam_flag

/// The fields of SAM that swsearch fills. An unmapped read has only the first three.
struct sam_record {
    std::string name;
    unsigned flags = 0;
    std::string letters;  ///< along the target's plus strand
    std::string_view target{};
    std::size_t position = 0;  ///< from 1
    std::string cigar{};
    int score = 0;
    std::size_t edit_distance = 0;
};

/// How a record starts in the file.
struct bam_record_start {
    std::int32_t bytes;  ///< of all that follows this number
    std::int32_t target;
    std::int32_t position;
    std::uint8_t name_bytes;
    std::uint8_t mapping_quality;
    std::uint16_t bin;
    std::uint16_t operations;
    std::uint16_t flags;
    std::int32_t letters;
    std::int32_t mate_target;
    std::int32_t mate_position;
    std::int32_t template_length;
};
static_assert(sizeof(bam_record_start) == 36);

/// Why this build can neither read nor write BAM; empty if it can. If not, nothing below may be called.
[[nodiscard]] std::string_view objection_to_bam();

/// `target_number` is the target's place in the header, or -1. Throws std::length_error for an alignment that BAM
/// cannot hold. May be called from many threads.
[[nodiscard]] std::string encode_bam(const sam_record& record, std::int32_t target_number);

class bam_decoder {
public:
    bam_decoder() = default;
    bam_decoder(const bam_decoder&) = delete;
    bam_decoder& operator=(const bam_decoder&) = delete;
    virtual ~bam_decoder() = default;

    /// Sets the name, the flags and the letters. `rest` goes from the name to the end of the qualities, and the caller
    /// must have checked that the lengths in `start` describe it: SeqAn3 trusts them.
    virtual void decode(bam_record_start start, std::string_view rest, sam_record& record) = 0;
};

[[nodiscard]] std::unique_ptr<bam_decoder> make_bam_decoder();

}  // namespace swsearch::io
