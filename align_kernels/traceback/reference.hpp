// The scalar definition of a pair's score and alignment. Every fast path is tested against it.
#pragma once

#include <string_view>
#include <vector>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch {

[[nodiscard]] int reference_score(const profile& query, std::string_view target);

/// The part must not be local.
[[nodiscard]] std::int64_t reference_fit_score(const profile& query, std::string_view target, aligned_part part);

/// Keeps the whole matrix, so it suits short sequences only. Empty if the score is 0.
[[nodiscard]] alignment reference_alignment(const profile& query, std::string_view target);

/// All alignments of a pair, by alignment_rules.hpp. It computes the whole matrix again for each.
[[nodiscard]] std::vector<scored_alignment> reference_alignments(const profile& query, std::string_view target,
                                                                 const alignment_rules& rules);

}  // namespace swsearch
