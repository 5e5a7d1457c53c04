#include "io/packed_format.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace swsearch::io::packed {

std::uint64_t checksum(std::string_view block, std::uint64_t position) {
    block.remove_prefix(sizeof(block_header::checksum));
    return XXH3_64bits_withSeed(block.data(), block.size(), position);
}

}  // namespace swsearch::io::packed
