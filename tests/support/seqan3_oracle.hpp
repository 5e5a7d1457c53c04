// A second opinion on scores, from code that shares nothing with ours.
#pragma once

#include <string_view>

#include "align_kernels/scoring/fit.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::test {

[[nodiscard]] int seqan3_score(const scoring_scheme& scheme, std::string_view query, std::string_view target);
/// The part must not be local.
[[nodiscard]] int seqan3_fit_score(const scoring_scheme& scheme, std::string_view query, std::string_view target,
                                   aligned_part part);

}  // namespace swsearch::test
