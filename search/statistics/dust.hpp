#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace swsearch {

/// For each letter from `begin` up to `end`, whether DUST masks it. This is the symmetric DUST of Morgulis, Gertz,
/// Schäffer and Agarwala (2006), with BLAST+'s window of 64 and level of 20. Ambiguity codes are never masked.
[[nodiscard]] std::vector<bool> dust_mask(std::string_view bases, std::size_t begin, std::size_t end);

}  // namespace swsearch
