#include "search/statistics/composition.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "align_kernels/scoring/matrices.hpp"
#include "search/statistics/background.hpp"
#include "search/statistics/dust.hpp"

namespace swsearch {
namespace {

/// A stretch's composition takes in this many letters on each side.
constexpr std::size_t composition_margin = 10;
/// Ordinary letters, with odds of 1, that join its sample so that a few real ones cannot decide it.
constexpr double composition_prior = 4;

constexpr std::size_t longest_period = 12;
/// A repeat is sampled at two periods on each side of a letter.
constexpr std::size_t repeat_reach = 2 * longest_period;
static_assert(repeat_reach <= composition_rule::flank);

/// A tract is a run of aligned pairs that bias or a repeat explains. This is the logarithm of the odds against one
/// starting, which keeps chance from making tracts in ordinary sequence.
constexpr double tract_cost = 8;
/// Real proteins meet by chance more often than random ones do, so the logarithm of each E-value rises by this.
constexpr double chance_toll = 1.4;
/// Relatives share their composition too, so a bias too slight for a tract counts only in part.
constexpr double slight_bias_weight = 0.25;

/// Pairs that differ by less than this are spared, and the rule has its whole force from twice as much.
constexpr double spared_difference = 0.1;
/// DNA with fewer letters than this outside DUST's mask is all repeat.
constexpr int least_unmasked_bases = 16;

/// The odds of scores up to this size are looked up, since a profile needs a row of them for each aligned pair.
constexpr int usual_score = 32;

float odds_of_score(double lambda, int score) {
    // Profiles and matrix files may hold any score, and the odds must stay far within a float's range.
    constexpr double farthest = 10;
    return std::exp(static_cast<float>(std::clamp(lambda * score, -farthest, farthest)));
}

/// The λ at which pairs of ordinary amino acids have mean odds of 1. Gaps only lower λ, so it is at least `gapped`.
double lambda_without_gaps(const substitution_matrix& matrix, double gapped) {
    const std::string_view letters = background::amino_acids;
    const auto is_too_low = [&](double lambda) {
        double excess = 0;
        for (std::size_t a = 0; a < letters.size(); ++a) {
            for (std::size_t b = 0; b < letters.size(); ++b) {
                const int weight = background::per_thousand[a] * background::per_thousand[b];
                excess += weight * std::expm1(lambda * matrix.by_letter(letters[a], letters[b]));
            }
        }
        return excess < 0;
    };
    double lambda = gapped;
    for (int halvings = 0; halvings < 20; ++halvings) {
        const double next = lambda + std::ldexp(2 * gapped, -halvings);
        lambda = is_too_low(next) ? next : lambda;
    }
    return lambda;
}

/// Calls `visit` with the query's and the target's position for each pair of letters.
void for_each_aligned_pair(const alignment& path, const auto& visit) {
    std::size_t in_query = path.query_begin;
    std::size_t in_target = path.target_begin;
    for (const char column : path.columns) {
        if (column == alignment::pair) {
            visit(in_query, in_target);
        }
        in_query += column != alignment::target_only ? 1 : 0;
        in_target += column != alignment::query_only ? 1 : 0;
    }
}

/// 0 for an exact copy of either sequence, wherever it lies in the other. It adds the share of columns that differ to
/// the share of the flanks that does, since any two tracts of a simple repeat agree as far as they go, but seldom also
/// in what follows. The flanks count for no more letters than the alignment leaves over of either sequence.
double difference_of_pair(const profile& query, std::string_view target, const alignment& path) {
    const substitution_matrix& matrix = query.scheme().matrix;
    const auto agree = [&](std::size_t i, std::size_t j) {
        return matrix.code(query.letters()[i]) == matrix.code(target[j]);
    };
    std::size_t in_columns = path.columns.size();
    for_each_aligned_pair(path, [&](std::size_t i, std::size_t j) { in_columns -= agree(i, j) ? 1 : 0; });

    constexpr std::size_t flank = composition_rule::flank;
    const auto before = std::minmax({std::min(flank, path.query_begin), std::min(flank, path.target_begin)});
    const auto after =
        std::minmax({std::min(flank, query.size() - path.query_end), std::min(flank, target.size() - path.target_end)});
    std::size_t in_flanks = before.second + after.second;
    for (std::size_t step = 1; step <= before.first; ++step) {
        in_flanks -= agree(path.query_begin - step, path.target_begin - step) ? 1 : 0;
    }
    for (std::size_t step = 0; step < after.first; ++step) {
        in_flanks -= agree(path.query_end + step, path.target_end + step) ? 1 : 0;
    }
    const std::size_t left_of_query =
        std::min(flank, path.query_begin) + std::min(flank, query.size() - path.query_end);
    const std::size_t left_of_target =
        std::min(flank, path.target_begin) + std::min(flank, target.size() - path.target_end);
    in_flanks = std::min({in_flanks, left_of_query, left_of_target});
    const auto columns = static_cast<double>(path.columns.size());
    return static_cast<double>(in_columns) / columns + static_cast<double>(in_flanks) / std::min(columns, 2.0 * flank);
}

/// Of the score of two DNA sequences: what the pairs score in which DUST masks a letter, times `force`. A pair whose
/// stretch of the query is all repeat is not spared, unless it is one sequence twice. It pays in full for the query's
/// masked letters, which are the same for every target, so an exact copy still ranks first.
double owed_to_dust(const profile& query, std::string_view target, const alignment& path, double force) {
    const std::vector<bool> in_query = dust_mask(query.letters(), path.query_begin, path.query_end);
    const bool is_all_repeat = std::ranges::count(in_query, false) < least_unmasked_bases;
    if (force == 0 && (!is_all_repeat || std::ranges::equal(query.letters(), target, {}, bases_of, bases_of))) {
        return 0;
    }
    const std::vector<bool> in_target = dust_mask(target, path.target_begin, path.target_end);
    double owed = 0;
    for_each_aligned_pair(path, [&](std::size_t i, std::size_t j) {
        const bool is_masked_in_query = in_query[i - path.query_begin];
        if (is_masked_in_query || in_target[j - path.target_begin]) {
            owed += (is_masked_in_query && is_all_repeat ? 1 : force) * query.score(i, target[j]);
        }
    });
    return owed;
}

/// The odds of a pair of letters if it is owed to composition, and then if to a repeat of period 1, 2 and so on. Zeros
/// fill it up to whole vectors.
using explanations = std::array<float, 16>;
static_assert(longest_period < std::tuple_size_v<explanations>);

/// Viterbi's algorithm: divides an alignment's pairs into ordinary ones, with odds of 1, and tracts, each of which
/// keeps to one explanation, so that the product of all odds is highest.
class tract_finder {
public:
    void add(const explanations& odds) {
        const float started = best_ * start_odds_;
        std::array<float, 4> highest{};
        for (std::size_t first = 0; first < odds.size(); first += highest.size()) {
#pragma omp simd
            for (std::size_t i = 0; i < highest.size(); ++i) {
                const float open = open_[first + i];
                const float next = open_[first + i] = (open > started ? open : started) * odds[first + i];
                highest[i] = highest[i] > next ? highest[i] : next;
            }
        }
        best_ = std::max(std::max(best_, std::max(highest[0], highest[1])), std::max(highest[2], highest[3]));
        if (best_ > 1e20F) {
            log_scale_ += std::log(best_);
            for (float& tract : open_) {
                tract /= best_;
            }
            best_ = 1;
        }
    }

    [[nodiscard]] double log_odds() const { return log_scale_ + std::log(best_); }

private:
    float start_odds_ = static_cast<float>(std::exp(-tract_cost));
    float best_ = 1;
    explanations open_{};   ///< the best divisions that end within a tract
    double log_scale_ = 0;  ///< what was taken out of both to keep them in range
};

}  // namespace

/// The letters in and around an alignment, as other partners for those that it pairs.
class composition_rule::surroundings {
public:
    surroundings(const composition_rule& rule, const profile& query, std::string_view target, const alignment& path)
        : rule_(rule), query_(query), codes_(target.size() + 2 * repeat_reach, substitution_matrix::max_letters) {
        std::ranges::transform(target, codes_.begin() + repeat_reach,
                               [&](char letter) { return query.scheme().matrix.code(letter); });
        for (std::size_t i = start_of_sample(path.query_begin);
             i < std::min(query.size(), path.query_end + composition_margin); ++i, ++query_sample_) {
            const odds_row& odds = odds_at(i);
            for (std::size_t code = 0; code < substitution_matrix::max_letters; ++code) {
                query_sums_[code] += odds[code];
            }
        }
        for (std::size_t j = start_of_sample(path.target_begin);
             j < std::min(target.size(), path.target_end + composition_margin); ++j, ++target_sample_) {
            ++target_counts_[codes_[repeat_reach + j]];
        }
        std::ranges::transform(rule.matrix_odds_, target_sums_.begin(),
                               [&](const odds_row& odds) { return sum_over_target(odds); });
    }

    /// The pair itself is left out of every sample, or each short alignment would seem biased.
    [[nodiscard]] explanations explain(std::size_t in_query, std::size_t in_target) {
        const odds_row& odds = odds_at(in_query);
        const std::size_t here = repeat_reach + in_target;
        const double target_sum = query_.has_own_rows() ? sum_over_target(odds) : target_sums_[query_code(in_query)];
        const auto mean = [&](double sum, double sample) {
            return (sum - odds[codes_[here]] + composition_prior) / (sample - 1 + composition_prior);
        };
        explanations result{};
        result[0] = std::sqrt(mean(target_sum, target_sample_) * mean(query_sums_[codes_[here]], query_sample_));
        const auto on_both_sides = [&](std::size_t distance) {
            return odds[codes_[here - distance]] + odds[codes_[here + distance]];
        };
#pragma GCC unroll 12
        for (std::size_t period = 1; period <= longest_period; ++period) {
            result[period] = (on_both_sides(period) + on_both_sides(2 * period)) / 4;
        }
        return result;
    }

private:
    using sums = std::array<double, std::tuple_size_v<odds_row>>;

    static std::size_t start_of_sample(std::size_t begin) { return begin - std::min(begin, composition_margin); }

    [[nodiscard]] std::uint8_t query_code(std::size_t position) const {
        return query_.scheme().matrix.code(query_.letters()[position]);
    }

    /// Valid until the next call.
    const odds_row& odds_at(std::size_t position) {
        if (!query_.has_own_rows()) {
            return rule_.matrix_odds_[query_code(position)];
        }
        own_odds_ = rule_.odds_of(query_.row(position));
        return own_odds_;
    }

    [[nodiscard]] double sum_over_target(const odds_row& odds) const {
        return std::transform_reduce(odds.begin(), odds.end(), target_counts_.begin(), 0.0);
    }

    const composition_rule& rule_;
    const profile& query_;
    std::vector<std::uint8_t> codes_;  ///< the target's, with `repeat_reach` places past each end
    odds_row own_odds_{};
    double query_sample_ = 0;
    double target_sample_ = 0;
    sums target_counts_{};
    sums query_sums_{};   ///< of each target code's odds against the query's sample
    sums target_sums_{};  ///< of each query code's odds against the target's sample
};

composition_rule::composition_rule(const scoring_scheme& scheme, bool nucleotides, const gumbel_parameters& parameters)
    : nucleotides_(nucleotides),
      gapped_lambda_(parameters.lambda),
      ungapped_lambda_(nucleotides ? parameters.lambda : lambda_without_gaps(scheme.matrix, parameters.lambda)) {
    for (int score = -usual_score; score <= usual_score; ++score) {
        usual_odds_.push_back(odds_of_score(ungapped_lambda_, score));
    }
    for (int code = 0; code < scheme.matrix.letters(); ++code) {
        matrix_odds_.push_back(odds_of(scheme.matrix.row(code)));
    }
}

composition_rule::odds_row composition_rule::odds_of(const score_row& scores) const {
    odds_row odds{};
    std::ranges::transform(scores, odds.begin(), [&](int score) {
        return std::abs(score) <= usual_score ? usual_odds_[score + usual_score]
                                              : odds_of_score(ungapped_lambda_, score);
    });
    odds.back() = 1;
    return odds;
}

double composition_rule::owed_to_bias(const profile& query, std::string_view target, const alignment& path,
                                      int score) const {
    surroundings around(*this, query, target, path);
    std::vector<explanations> pairs;
    pairs.reserve(path.columns.size());
    for_each_aligned_pair(path, [&](std::size_t in_query, std::size_t in_target) {
        pairs.push_back(around.explain(in_query, in_target));
    });
    tract_finder tracts;
    double bias = 0;
    for (const explanations& odds : pairs) {
        bias += std::log(odds[0]);
        tracts.add(odds);
    }
    // A peptide that is found whole pays only for its tracts.
    const double missed = 1 - score / static_cast<double>(std::max<std::int64_t>(score, query.perfect_score()));
    return (tracts.log_odds() + missed * std::max(0.0, chance_toll + slight_bias_weight * bias)) / gapped_lambda_;
}

double composition_rule::fair_score(const profile& query, std::string_view target, const alignment& path,
                                    int score) const {
    const bool has_statistics = gapped_lambda_ > 0 && std::isfinite(ungapped_lambda_);
    if (!has_statistics || score <= 0 || path.columns.empty()) {
        return std::max(0, score);
    }
    const double force = std::clamp(difference_of_pair(query, target, path) / spared_difference - 1, 0.0, 1.0);
    if (nucleotides_) {
        return score - std::clamp<double>(owed_to_dust(query, target, path, force), 0, score);
    }
    return force == 0 ? score : score - force * std::clamp<double>(owed_to_bias(query, target, path, score), 0, score);
}

}  // namespace swsearch
