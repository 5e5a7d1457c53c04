#include "search/plan/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "align_kernels/cpu/cpu_scanner.hpp"
#include "search/context/context_model.hpp"
#include "search/engine/engine.hpp"
#include "search/request/observer.hpp"

namespace swsearch {
namespace {

/// Only this share of the decoys, those with the highest scores, tells of the tail that E-values are about.
constexpr double fitted_share = 0.5;
/// The very highest are left out: those decoys resemble the profile in composition, which has a rule of its own.
constexpr double skipped_share = 0.005;
/// The decoys' spread is a noisy measure, so it is drawn towards that of the matrix.
constexpr double trust_in_spread = 0.6;
/// Real proteins share motifs, so their scores have a longer tail than those of decoys.
constexpr double tail_stretch = 1.14;

/// The score under the matrix that a pair of those lengths reaches so often by chance.
double score_with_rate(const gumbel_parameters& matrix, pair_lengths lengths, double rate) {
    double low = 0;
    double high = 64 / matrix.lambda;
    for (int halvings = 0; halvings < 24; ++halvings) {
        const double middle = (low + high) / 2;
        (matrix.k * alignment_area(matrix, middle, lengths) * std::exp(-matrix.lambda * middle) > rate ? low : high) =
            middle;
    }
    return low;
}

/// Fits a straight line to the best scores, in order, against what the matrix would give at the same ranks.
score_line fit_line(std::span<int> scores, const gumbel_parameters& matrix, pair_lengths lengths) {
    std::ranges::sort(scores, std::greater{});
    const auto count = static_cast<double>(scores.size());
    const auto log_rate = [count](double rank) { return std::log(-std::log1p(-(rank + 0.5) / count)); };
    const double first = std::floor(skipped_share * count);
    const double end = std::floor(fitted_share * count);
    const double highest = score_with_rate(matrix, lengths, std::exp(log_rate(first)));
    const double lowest = score_with_rate(matrix, lengths, std::exp(log_rate(end)));
    const double step = (highest - lowest) / (log_rate(first) - log_rate(end));
    std::vector<double> expected;
    for (auto rank = static_cast<std::size_t>(first); rank < static_cast<std::size_t>(end); ++rank) {
        expected.push_back(lowest + step * (log_rate(static_cast<double>(rank)) - log_rate(end)));
    }
    const std::span seen = scores.subspan(static_cast<std::size_t>(first), expected.size());
    const double mean_expected = std::accumulate(expected.begin(), expected.end(), 0.0) / (end - first);
    // A whole score stands for all up to the next.
    const double mean_seen = 0.5 + std::accumulate(seen.begin(), seen.end(), 0.0) / (end - first);
    double covariance = 0;
    double variance = 1e-9;
    for (std::size_t index = 0; index < seen.size(); ++index) {
        covariance += (expected[index] - mean_expected) * (seen[index] - mean_seen);
        variance += (expected[index] - mean_expected) * (expected[index] - mean_expected);
    }
    const double spread = tail_stretch * std::lerp(1.0, covariance / variance, trust_in_spread);
    return {.slope = 1 / spread, .shift = mean_expected - mean_seen / spread};
}

}  // namespace

std::vector<score_line> calibrate(const io::sequence_chunk& queries, std::span<const position_scores> own_rows,
                                  const search_method& method, engine& machine, const std::stop_token& stop) {
    std::vector<score_line> lines(method.significance ? own_rows.size() : 0);
    const std::span<const std::string_view> decoys = decoy_proteins();
    const std::unique_ptr<scanner> kernels = cpu::make_scanner(machine.simd(), machine.threads());
    constexpr std::size_t profiles_at_once = 256;
    for (std::size_t next = 0; method.significance && next < lines.size();) {
        std::vector<std::size_t> numbers;
        std::vector<profile> profiles;
        for (; next < lines.size() && numbers.size() < profiles_at_once; ++next) {
            if (own_rows[next]) {
                numbers.push_back(next);
                profiles.emplace_back(method.scheme, queries.residues[next], *own_rows[next]);
            }
        }
        if (profiles.empty()) {
            break;
        }
        const std::vector floors(profiles.size(), 1);
        kernels->download({.queries = profiles, .targets = decoys, .floors = floors});
        kernels->compute(stop);
        throw_if_stopped(stop);
        std::vector scores(profiles.size(), std::vector<int>(decoys.size()));
        for (const found_pair& pair : kernels->readback().pairs) {
            scores[pair.query][pair.target] = std::max(scores[pair.query][pair.target], pair.score);
        }
        machine.threads().for_each(profiles.size(), [&, matrix = method.significance->parameters()](std::size_t index) {
            lines[numbers[index]] = fit_line(scores[index], matrix, {profiles[index].size(), decoys.front().size()});
        });
    }
    return lines;
}

}  // namespace swsearch
