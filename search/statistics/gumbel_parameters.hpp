// What the scores of unrelated sequences look like under a scoring scheme.
#pragma once

#include <optional>
#include <string_view>

#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch {

struct linear_fit {
    double slope;
    double intercept;

    [[nodiscard]] double at(double score) const { return slope * score + intercept; }
};

struct gumbel_parameters {
    double lambda;
    double k;
    /// Of the lengths that an alignment covers in the two sequences, against its score.
    linear_fit mean;
    linear_fit variance;
    linear_fit covariance;
    int score_step = 1;  ///< scores are rounded down to a multiple of this for the E-value
    int score_unit = 1;  ///< and of this for bits
};

[[nodiscard]] std::optional<gumbel_parameters> published_parameters(std::string_view matrix, gap_costs gaps);
/// These have no variances, which blastn's statistics do not use.
[[nodiscard]] std::optional<gumbel_parameters> published_parameters(match_scores scores, gap_costs gaps);
/// The same for megablast's gap costs, and for scores that are `unit` times as high.
[[nodiscard]] std::optional<gumbel_parameters> published_for_linear_gaps(match_scores scores, int unit);

}  // namespace swsearch
