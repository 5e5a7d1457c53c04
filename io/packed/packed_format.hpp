// The layout of a .swdb file. docs/formats.md describes it for other programs.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/hash.hpp"

namespace swsearch::io::packed {

static_assert(std::endian::native == std::endian::little, "the file's numbers are little-endian");

/// The file starts with these eight bytes and then the version, in 64 bits.
inline constexpr std::string_view magic = "\x89swsrch\x1a";
inline constexpr std::uint64_t version = 1;
inline constexpr std::size_t preamble_bytes = magic.size() + sizeof version;

/// Blocks follow. After this header a block has an `entry` for each record, then all residues, then all headers.
/// The last block, and no other, has no records.
struct block_header {
    std::uint64_t checksum;  ///< of the rest of the block
    std::uint64_t bytes;     ///< of the whole block
    std::uint64_t records;
};

struct entry {
    std::uint64_t header_bytes;
    std::uint64_t residues;
};

/// XXH3 of all but the block's first field. Its position is the seed, so a block that has moved counts as damaged.
[[nodiscard]] inline std::uint64_t checksum(std::string_view block, std::uint64_t position) {
    return hash(block.substr(sizeof(block_header::checksum)), position);
}

}  // namespace swsearch::io::packed
