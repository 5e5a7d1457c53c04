// The scalar definition of a pair's score and alignment. Every fast path is tested against it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "align_kernels/alignment.hpp"
#include "align_kernels/profile.hpp"

namespace swsearch {

[[nodiscard]] int reference_score(const profile& query, std::string_view target);

/// Keeps the whole matrix, so it suits short sequences only. Empty if the score is 0.
[[nodiscard]] alignment reference_alignment(const profile& query, std::string_view target);

/// The rule of boxes: each alignment is the best that has no cell in the box of an earlier one. The list ends after
/// `most`, or before the first that scores below `least_score`, which is at least 1.
[[nodiscard]] std::vector<scored_alignment> reference_alignments(const profile& query, std::string_view target,
                                                                 int least_score, std::size_t most);

}  // namespace swsearch
