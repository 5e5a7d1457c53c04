#include "io/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace swsearch::io {

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace swsearch::io
