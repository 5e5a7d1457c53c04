#pragma once

#include <cstdint>
#include <string_view>

namespace swsearch::io {

/// XXH3 in 64 bits. Stored files depend on its values.
[[nodiscard]] std::uint64_t hash(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace swsearch::io
