#include "search/statistics/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <utility>

#include "align_kernels/cpu/cpu_scanner.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "search/statistics/background.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {
namespace {

constexpr std::size_t sample_length = 500;
constexpr std::size_t sample_sequences = 256;
constexpr std::size_t aligned_pairs = 8192;
/// Doubling both lengths adds about an eighth to a score that grows with their logarithm, and a quarter where
/// that ends.
constexpr double most_growth = 1.24;

/// All pairs between two sets of random sequences.
class trial {
public:
    trial(const scoring_scheme& scheme, std::string_view letters, std::size_t count, std::size_t length)
        : sequences_(2 * count) {
        std::mt19937 random(length);
        for (std::string& sequence : sequences_) {
            std::generate_n(std::back_inserter(sequence), length, [&] { return letters[random() % letters.size()]; });
        }
        for (std::size_t query = 0; query < count; ++query) {
            queries.emplace_back(scheme, sequences_[query]);
        }
        targets.assign(sequences_.begin() + static_cast<std::ptrdiff_t>(count), sequences_.end());
    }

    /// [query][target]
    [[nodiscard]] std::vector<int> scores(scanner& kernels) const {
        const std::vector floors(queries.size(), 1);
        kernels.download({.queries = queries, .targets = targets, .floors = floors});
        kernels.compute({});
        std::vector<int> all(queries.size() * targets.size());
        for (const found_pair& pair : kernels.readback().pairs) {
            int& best = all[pair.query * targets.size() + pair.target];
            best = std::max(best, pair.score);
        }
        return all;
    }

    std::vector<profile> queries;
    std::vector<std::string_view> targets;

private:
    std::vector<std::string> sequences_;
};

double mean(const std::vector<int>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Fits how the lengths of alignments depend on their scores.
gumbel_parameters fit_lengths(const trial& pairs, const std::vector<int>& scores, const cpu::simd_kernels& simd) {
    std::vector<int> score;
    std::vector<int> rows;
    std::vector<int> columns;
    for (std::size_t i = 0; i < scores.size(); i += scores.size() / aligned_pairs + 1) {
        const std::size_t count = pairs.targets.size();
        const alignment path =
            scores[i] == 0
                ? alignment{}
                : cpu::pair_aligner(pairs.queries[i / count], simd).align(pairs.targets[i % count], scores[i]);
        score.push_back(scores[i]);
        rows.push_back(static_cast<int>(path.query_end - path.query_begin));
        columns.push_back(static_cast<int>(path.target_end - path.target_begin));
    }
    const auto covariance = [](const std::vector<int>& a, const std::vector<int>& b) {
        const double sum =
            std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{}, std::multiplies<double>{});
        return sum / static_cast<double>(a.size()) - mean(a) * mean(b);
    };
    const double score_variance = std::max(covariance(score, score), 1e-9);
    const double slope = std::max(covariance(score, rows) / score_variance, 0.0);
    const auto unexplained = [&](const std::vector<int>& other) {
        return linear_fit{
            .slope = std::max(covariance(rows, other) - slope * slope * score_variance, 1e-3) / mean(score),
            .intercept = 0};
    };
    return {.lambda = 0,
            .k = 0,
            .mean = {.slope = slope, .intercept = mean(rows) - slope * mean(score)},
            .variance = unexplained(rows),
            .covariance = unexplained(columns)};
}

/// The argument, between the two given, at which a function with one peak is highest.
template <class function>
double peak(double low, double high, function height) {
    for (int round = 0; round < 32; ++round) {
        const double left = low + 0.382 * (high - low);
        const double right = high - 0.382 * (high - low);
        if (height(left) < height(right)) {
            low = left;
        } else {
            high = right;
        }
    }
    return (low + high) / 2;
}

/// Maximum likelihood for P(score < y) = exp(-E(y)). Only the upper half of the scores is told apart, since it is the
/// tail that E-values are about.
bool fit_tail(gumbel_parameters& fitted, std::vector<int> scores) {
    for (int& score : scores) {
        score -= score % fitted.score_step;
    }
    std::ranges::sort(scores);
    std::map<int, double> counts;
    const auto upper = std::ranges::upper_bound(scores, scores[scores.size() / 2]);
    std::for_each(upper, scores.end(), [&](int score) { ++counts[score]; });
    if (counts.size() < 3) {
        return false;
    }
    const int base = counts.begin()->first;
    const auto log_likelihood = [&](const std::vector<double>& shape, double at_base) {
        double sum = -at_base * static_cast<double>(upper - scores.begin());
        std::size_t i = 0;
        for (const auto& [score, count] : counts) {
            sum +=
                count * std::log(std::max(std::exp(-at_base * shape[i + 1]) - std::exp(-at_base * shape[i]), 1e-300));
            ++i;
        }
        return sum;
    };
    // Sets K to the best for that lambda.
    const auto try_lambda = [&](double lambda) {
        fitted.lambda = lambda;
        const double base_area = alignment_area(fitted, base, {sample_length, sample_length});
        std::vector<double> shape;
        shape.reserve(counts.size() + 1);
        for (const auto& [score, count] : counts) {
            shape.push_back(alignment_area(fitted, score, {sample_length, sample_length}) / base_area *
                            std::exp(-lambda * (score - base)));
        }
        shape.push_back(0);
        const double at_base = peak(0, 2, [&](double expected) { return log_likelihood(shape, expected); });
        fitted.k = at_base * std::exp(lambda * base) / base_area;
        return log_likelihood(shape, at_base);
    };
    const double guess = 1 / (mean({upper, scores.end()}) - base + 0.5 * fitted.score_step);
    try_lambda(peak(guess / 4, guess * 4, try_lambda));
    return true;
}

}  // namespace

std::optional<gumbel_parameters> simulate_parameters(const scoring_scheme& scheme, bool nucleotides,
                                                     const cpu::simd_kernels& simd, cpu::thread_pool& threads) {
    std::string letters = nucleotides ? "ACGT" : "";
    for (std::size_t i = 0; i < background::amino_acids.size() && !nucleotides; ++i) {
        letters.append(background::per_thousand[i], background::amino_acids[i]);
    }
    const auto kernels = cpu::make_scanner(simd, threads);
    const double shorter = mean(trial(scheme, letters, 16, 1000).scores(*kernels));
    if (shorter == 0 || mean(trial(scheme, letters, 16, 2000).scores(*kernels)) > most_growth * shorter) {
        return std::nullopt;
    }
    const trial pairs(scheme, letters, sample_sequences, sample_length);
    const std::vector<int> scores = pairs.scores(*kernels);
    gumbel_parameters fitted = fit_lengths(pairs, scores, simd);
    // Runs of matches make multiples of the reward more common than the scores between them.
    fitted.score_step = nucleotides ? scheme.matrix.highest() : 1;
    return fit_tail(fitted, scores) ? std::optional(fitted) : std::nullopt;
}

}  // namespace swsearch
