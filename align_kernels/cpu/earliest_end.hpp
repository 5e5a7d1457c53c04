#pragma once

#include <cstddef>
#include <string_view>

#include "align_kernels/scoring/profile.hpp"

namespace swsearch::cpu {

/// No alignment with that score ends before this many letters of the target. It is quick, and tells something only if
/// the score is nearly the query's perfect one, as that of a read is.
[[nodiscard]] std::size_t earliest_end(const profile& query, std::string_view target, int score);

}  // namespace swsearch::cpu
