// What the scores of unrelated sequences look like under a scoring scheme.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "align_kernels/scoring.hpp"

namespace swsearch {

struct linear_fit {
    double slope;
    double intercept;
};

struct gumbel_parameters {
    double lambda;
    double k;
    /// Of the lengths that an alignment covers in the two sequences, against its score.
    linear_fit mean;
    linear_fit variance;
    linear_fit covariance;
};

[[nodiscard]] std::optional<gumbel_parameters> published_parameters(std::string_view matrix, gap_costs gaps);
[[nodiscard]] std::vector<gap_costs> published_gap_costs(std::string_view matrix);

}  // namespace swsearch
