// The gapped values are NCBI's, as BLAST+ 2.12 uses them, and in the public domain.
#include <algorithm>
#include <array>
#include <numeric>

#include "search/statistics/gumbel_parameters.hpp"

namespace swsearch {
namespace {

struct fit {
    match_scores scores;
    gap_costs gaps;
    double lambda;
    double k;
    double alpha;
    double beta;
};

/// From its gap costs up, blastn takes the parameters of alignments without gaps, here for equally common bases.
struct ungapped_match_fit {
    fit from;
    bool even_scores;
};

constexpr auto gapped_match_fits = std::to_array<fit>({
    {{1, -1}, {0, 2}, 0.8, 0.064, 4.8, -16},   {{1, -1}, {1, 2}, 1.02, 0.21, 2.8, -6},
    {{1, -1}, {2, 1}, 0.99, 0.17, 3.3, -10},   {{1, -1}, {2, 2}, 1.07, 0.27, 2.2, -3},
    {{1, -1}, {3, 1}, 1.06, 0.25, 2.3, -4},    {{1, -1}, {3, 2}, 1.09, 0.31, 2.0, -2},
    {{1, -1}, {4, 1}, 1.08, 0.28, 2.0, -2},    {{1, -2}, {0, 2}, 1.19, 0.34, 1.8, -3},
    {{1, -2}, {1, 1}, 1.14, 0.26, 2.2, -5},    {{1, -2}, {1, 2}, 1.3, 0.52, 1.4, -2},
    {{1, -2}, {2, 1}, 1.29, 0.49, 1.4, -1},    {{1, -2}, {2, 2}, 1.33, 0.62, 1.2, 0},
    {{1, -2}, {3, 1}, 1.32, 0.57, 1.3, -1},    {{1, -3}, {0, 2}, 1.25, 0.42, 1.5, -2},
    {{1, -3}, {1, 1}, 1.21, 0.34, 1.7, -2},    {{1, -3}, {1, 2}, 1.35, 0.64, 1.2, -1},
    {{1, -3}, {2, 1}, 1.34, 0.6, 1.2, -1},     {{1, -3}, {2, 2}, 1.37, 0.7, 1.1, 0},
    {{1, -4}, {0, 2}, 1.26, 0.43, 1.4, -1},    {{1, -4}, {1, 1}, 1.22, 0.35, 1.7, -3},
    {{1, -4}, {1, 2}, 1.36, 0.67, 1.1, 0},     {{1, -4}, {2, 1}, 1.35, 0.61, 1.2, -1},
    {{1, -5}, {3, 3}, 1.39, 0.747, 1.0, 0},    {{2, -3}, {0, 4}, 0.55, 0.21, 1.2, -5},
    {{2, -3}, {2, 2}, 0.515, 0.14, 1.55, -9},  {{2, -3}, {2, 4}, 0.615, 0.37, 0.85, -3},
    {{2, -3}, {3, 3}, 0.615, 0.37, 0.9, -3},   {{2, -3}, {4, 2}, 0.61, 0.35, 0.9, -3},
    {{2, -3}, {4, 4}, 0.63, 0.42, 0.75, -2},   {{2, -3}, {5, 2}, 0.625, 0.41, 0.8, -2},
    {{2, -3}, {6, 2}, 0.63, 0.42, 0.75, -2},   {{2, -5}, {0, 4}, 0.62, 0.39, 0.8, -2},
    {{2, -5}, {2, 2}, 0.56, 0.32, 0.95, -4},   {{2, -5}, {2, 4}, 0.67, 0.59, 0.6, -1},
    {{2, -5}, {4, 2}, 0.67, 0.61, 0.65, -2},   {{2, -7}, {0, 4}, 0.63, 0.43, 0.7, -1},
    {{2, -7}, {2, 2}, 0.61, 0.35, 1.7, -3},    {{2, -7}, {2, 4}, 0.68, 0.67, 0.55, 0},
    {{2, -7}, {4, 2}, 0.675, 0.62, 0.6, -1},   {{3, -2}, {5, 5}, 0.208, 0.03, 2.9, -47},
    {{3, -4}, {4, 2}, 0.281, 0.046, 1.8, -23}, {{3, -4}, {4, 3}, 0.351, 0.14, 1.0, -9},
    {{3, -4}, {5, 2}, 0.33, 0.092, 1.2, -13},  {{3, -4}, {5, 3}, 0.375, 0.21, 0.8, -6},
    {{3, -4}, {6, 2}, 0.362, 0.16, 0.8, -4},   {{3, -4}, {6, 3}, 0.389, 0.25, 0.7, -5},
    {{4, -5}, {3, 5}, 0.23, 0.065, 0.9, -11},  {{4, -5}, {4, 5}, 0.25, 0.1, 0.8, -10},
    {{4, -5}, {5, 5}, 0.27, 0.17, 0.7, -9},    {{4, -5}, {6, 5}, 0.28, 0.21, 0.6, -7},
    {{5, -4}, {8, 6}, 0.146, 0.039, 1.3, -29}, {{5, -4}, {10, 6}, 0.163, 0.068, 1.0, -19},
});

constexpr auto ungapped_match_fits = std::to_array<ungapped_match_fit>({
    {{{1, -1}, {4, 2}, 1.098612, 0.333333, 2.000000, -2}, false},
    {{{1, -2}, {2, 2}, 1.332706, 0.620991, 1.185584, 0}, false},
    {{{1, -3}, {2, 2}, 1.374063, 0.710603, 1.051112, 0}, false},
    {{{1, -4}, {2, 2}, 1.383325, 0.738150, 1.015046, 0}, false},
    {{{1, -5}, {3, 3}, 1.385559, 0.746509, 1.004430, 0}, false},
    {{{2, -3}, {6, 4}, 0.633731, 0.407966, 0.694547, -2}, true},
    {{{2, -5}, {4, 4}, 0.680505, 0.515086, 0.547875, 0}, true},
    {{{2, -7}, {4, 4}, 0.690146, 0.547868, 0.513836, 0}, true},
    {{{3, -2}, {5, 5}, 0.271179, 0.130096, 1.219749, 0}, false},
    {{{3, -4}, {6, 3}, 0.409600, 0.339853, 0.505057, 0}, true},
    {{{4, -5}, {12, 8}, 0.301052, 0.306109, 0.399716, 0}, false},
    {{{5, -4}, {25, 10}, 0.191529, 0.175529, 0.536912, 0}, false},
});

constexpr auto linear_gap_fits = std::to_array<ungapped_match_fit>({
    {{{1, -2}, {}, 1.28, 0.46, 1.5, -2}, false},
    {{{1, -3}, {}, 1.374, 0.711, 1.05, 0}, false},
    {{{1, -4}, {}, 1.383, 0.738, 1.02, 0}, false},
    {{{1, -5}, {}, 1.39, 0.747, 1.0, 0}, false},
    {{{2, -3}, {}, 0.55, 0.21, 1.2, -5}, true},
    {{{2, -5}, {}, 0.675, 0.65, 0.6, -1}, true},
    {{{2, -7}, {}, 0.69, 0.73, 0.515, 0}, true},
    {{{4, -5}, {}, 0.22, 0.061, 1.0, -15}, false},
});

/// `scale` is how many times higher the scores are than the fit's.
gumbel_parameters parameters_from(const fit& found, int scale, int score_step) {
    return {.lambda = found.lambda / scale,
            .k = found.k,
            .mean = {.slope = found.alpha / scale, .intercept = found.beta},
            .variance = {},
            .covariance = {},
            .score_step = score_step};
}

}  // namespace

std::optional<gumbel_parameters> published_for_linear_gaps(match_scores scores, int unit) {
    const int scale = std::gcd(scores.reward, scores.penalty);
    for (const auto& [found, even_scores] : linear_gap_fits) {
        if (found.scores == match_scores{scores.reward / scale, scores.penalty / scale}) {
            gumbel_parameters parameters = parameters_from(found, scale * unit, (even_scores ? 2 : 1) * unit);
            parameters.score_unit = unit;
            return parameters;
        }
    }
    return std::nullopt;
}

std::optional<gumbel_parameters> published_parameters(match_scores scores, gap_costs gaps) {
    const int scale = std::gcd(scores.reward, scores.penalty);
    const match_scores reduced{.reward = scores.reward / scale, .penalty = scores.penalty / scale};
    const auto* ungapped = std::ranges::find(ungapped_match_fits, reduced,
                                             [](const ungapped_match_fit& next) { return next.from.scores; });
    if (ungapped == ungapped_match_fits.end()) {
        return std::nullopt;
    }
    const auto scaled = [scale](gap_costs costs) { return gap_costs{costs.open * scale, costs.extend * scale}; };
    const fit* found = std::ranges::find_if(
        gapped_match_fits, [&](const fit& next) { return next.scores == reduced && scaled(next.gaps) == gaps; });
    if (found == gapped_match_fits.end()) {
        found = &ungapped->from;
        if (gaps.open < scaled(found->gaps).open || gaps.extend < scaled(found->gaps).extend) {
            return std::nullopt;
        }
    }
    return parameters_from(*found, scale, ungapped->even_scores ? 2 : 1);
}

}  // namespace swsearch
