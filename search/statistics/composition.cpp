#include "search/statistics/composition.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/path_point.hpp"
#include "search/statistics/background.hpp"
#include "search/statistics/dust.hpp"

namespace swsearch {
namespace {

/// A stretch's composition takes in this many letters on each side.
constexpr std::size_t composition_margin = 10;
/// Ordinary letters, with odds of 1, that join its sample so that a few real ones cannot decide it.
constexpr float composition_prior = 4;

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

/// The score of the alignment's best stretch, if each pair of letters keeps the share kept(in_query, in_target) of its
/// own.
double best_stretch(const profile& query, std::string_view target, const alignment& path, const auto& kept) {
    double best = 0;
    double ending_here = 0;
    for (path_point here{.in_query = path.query_begin, .in_target = path.target_begin};
         here.column < path.columns.size();) {
        const double share = path.columns[here.column] == alignment::pair ? kept(here.in_query, here.in_target) : 1;
        const std::int64_t before = here.score;
        here.advance(query, target, path);
        ending_here = std::max(0.0, ending_here + share * static_cast<double>(here.score - before));
        best = std::max(best, ending_here);
    }
    return best;
}

/// The fair score of two DNA sequences. Pairs in which DUST masks a letter lose the share `force` of their scores, and
/// the best stretch of what is left counts, so that the gaps in a repeat cost its neighbours nothing.
///
/// A pair whose stretch of the query is all repeat is not spared, unless it is one sequence twice. It pays in full for
/// the query's masked letters, which are the same for every target, so an exact copy still ranks first.
double score_despite_dust(const profile& query, std::string_view target, const alignment& path, int score,
                          double force) {
    // The start of a chromosome's alignment is enough to spare it.
    constexpr std::size_t start_letters = 64;
    if (const std::size_t end = path.query_begin + start_letters;
        force == 0 && end < path.query_end &&
        std::ranges::count(dust_mask(query.letters(), path.query_begin, end), false) >= least_unmasked_bases) {
        return score;
    }
    const std::vector<bool> in_query = dust_mask(query.letters(), path.query_begin, path.query_end);
    const bool is_all_repeat = std::ranges::count(in_query, false) < least_unmasked_bases;
    if (force == 0 && (!is_all_repeat || std::ranges::equal(query.letters(), target, {}, bases_of, bases_of))) {
        return score;
    }
    const std::vector<bool> in_target = dust_mask(target, path.target_begin, path.target_end);
    const auto kept = [&](std::size_t i, std::size_t j) {
        if (in_query[i - path.query_begin]) {
            return is_all_repeat ? 0 : 1 - force;
        }
        return in_target[j - path.target_begin] ? 1 - force : 1;
    };
    // An alignment of whole sequences may score less than its best stretch.
    return std::min<double>(score, best_stretch(query, target, path, kept));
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
        int better = 0;
#pragma omp simd reduction(| : better)
        for (std::size_t i = 0; i < odds.size(); ++i) {
            const float open = open_[i];
            open_[i] = (open > started ? open : started) * odds[i];
            better |= open_[i] > best_ ? -1 : 0;
        }
        if (better == 0) {
            return;
        }
        best_ = std::ranges::max(open_);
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
    surroundings(const composition_rule& rule, const profile& query, std::span<const odds_row> own_odds,
                 std::string_view target, const alignment& path)
        : matrix_(query.scheme().matrix),
          letters_(query.letters()),
          has_own_rows_(query.has_own_rows()),
          odds_(has_own_rows_ ? own_odds : rule.matrix_odds_),
          codes_(target.size() + 2 * repeat_reach, substitution_matrix::max_letters) {
        std::ranges::transform(target, codes_.begin() + repeat_reach,
                               [this](char letter) { return matrix_.code(letter); });
        const auto [target_begin, target_end] = sample_of(path.target_begin, path.target_end, target.size());
        for (std::size_t j = target_begin; j < target_end; ++j) {
            ++target_counts_[codes_[repeat_reach + j]];
        }
        const auto [query_begin, query_end] = sample_of(path.query_begin, path.query_end, query.size());
        odds_row query_counts{};
        for (std::size_t i = query_begin; i < query_end; ++i) {
            if (has_own_rows_) {
                add_to_query_sums(odds_[i], 1);
            } else {
                ++query_counts[matrix_.code(letters_[i])];
            }
        }
        for (std::size_t code = 0; !has_own_rows_ && code < odds_.size(); ++code) {
            add_to_query_sums(odds_[code], query_counts[code]);
            target_sums_[code] = sum_over_target(odds_[code]);
        }
        samples_ = (static_cast<float>(target_end - target_begin - 1) + composition_prior) *
                   (static_cast<float>(query_end - query_begin - 1) + composition_prior);
    }

    /// The pair itself is left out of every sample, or each short alignment would seem biased.
    void explain(std::size_t in_query, std::size_t in_target, explanations& result) const {
        const std::size_t row = has_own_rows_ ? in_query : matrix_.code(letters_[in_query]);
        const float* __restrict const odds = odds_[row].data();
        const std::uint8_t* __restrict const here = &codes_[repeat_reach + in_target];
        const float target_sum = has_own_rows_ ? sum_over_target(odds_[row]) : target_sums_[row];
        // Rounding must not take a sum below zero.
        const auto others = [own = odds[*here]](float sum) { return std::max(0.0F, sum - own) + composition_prior; };
        result[0] = std::sqrt(others(target_sum) * others(query_sums_[*here]) / samples_);
        const auto on_both_sides = [&](std::size_t distance) {
            return odds[*(here - distance)] + odds[here[distance]];
        };
        std::array<float, 1 + longest_period> near;  // NOLINT(*-member-init): the first is not used
#pragma GCC unroll 12
        for (std::size_t period = longest_period; period > 0; --period) {
            near[period] = on_both_sides(period);
            result[period] =
                (near[period] + (2 * period <= longest_period ? near[2 * period] : on_both_sides(2 * period))) / 4;
        }
    }

private:
    static std::pair<std::size_t, std::size_t> sample_of(std::size_t begin, std::size_t end, std::size_t length) {
        return {begin - std::min(begin, composition_margin), std::min(length, end + composition_margin)};
    }

    void add_to_query_sums(const odds_row& odds, float times) {
#pragma omp simd
        for (std::size_t code = 0; code < odds.size(); ++code) {
            query_sums_[code] += times * odds[code];
        }
    }

    /// In a fixed order that vectors can follow.
    [[nodiscard]] float sum_over_target(const odds_row& odds) const {
        std::array<float, 4> sums{};
#pragma GCC unroll 8
        for (std::size_t first = 0; first < odds.size(); first += sums.size()) {
#pragma omp simd
            for (std::size_t i = 0; i < sums.size(); ++i) {
                sums[i] += odds[first + i] * target_counts_[first + i];
            }
        }
        return (sums[0] + sums[2]) + (sums[1] + sums[3]);
    }

    const substitution_matrix& matrix_;
    std::string_view letters_;  ///< the query's
    bool has_own_rows_;
    std::span<const odds_row> odds_;   ///< by the query's position if it has rows of its own, and else by its code
    std::vector<std::uint8_t> codes_;  ///< the target's, with `repeat_reach` places past each end
    float samples_ = 0;                ///< the product of the two sizes
    odds_row target_counts_{};
    odds_row query_sums_{};   ///< of each target code's odds against the query's sample
    odds_row target_sums_{};  ///< of each query code's odds against the target's sample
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
    odds[substitution_matrix::max_letters] = 1;
    return odds;
}

std::vector<composition_rule::odds_row> composition_rule::own_odds_of(const profile& query) const {
    std::vector<odds_row> rows(query.has_own_rows() ? query.size() : 0);
    for (std::size_t position = 0; position < rows.size(); ++position) {
        rows[position] = odds_of(query.row(position));
    }
    return rows;
}

double composition_rule::owed_to_bias(const profile& query, std::span<const odds_row> own_odds, std::string_view target,
                                      const alignment& path, int score) const {
    const surroundings around(*this, query, own_odds, target, path);
    tract_finder tracts;
    double bias = 0;
    // Pairs wait in blocks, so that vectors do not read what has only just been stored, and one logarithm serves many.
    std::array<explanations, 32> block{};
    std::size_t waiting = 0;
    const auto take_block = [&] {
        double product = 1;
        for (const explanations& odds : std::span(block).first(std::exchange(waiting, 0))) {
            product *= odds[0];
            tracts.add(odds);
        }
        bias += std::log(product);
    };
    for_each_aligned_pair(path, [&](std::size_t in_query, std::size_t in_target) {
        around.explain(in_query, in_target, block[waiting]);
        if (++waiting == block.size()) {
            take_block();
        }
    });
    take_block();
    // A peptide that is found whole pays only for its tracts.
    const double missed = 1 - score / static_cast<double>(std::max<std::int64_t>(score, query.perfect_score()));
    return (tracts.log_odds() + missed * std::max(0.0, chance_toll + slight_bias_weight * bias)) / gapped_lambda_;
}

double composition_rule::fair_score(const profile& query, std::string_view target, const alignment& path, int score,
                                    std::span<const odds_row> own_odds) const {
    const bool has_statistics = gapped_lambda_ > 0 && std::isfinite(ungapped_lambda_);
    if (!has_statistics || score <= 0 || path.columns.empty()) {
        return std::max(0, score);
    }
    const double force = std::clamp(difference_of_pair(query, target, path) / spared_difference - 1, 0.0, 1.0);
    if (nucleotides_) {
        return score_despite_dust(query, target, path, score, force);
    }
    return force == 0
               ? score
               : score - force * std::clamp<double>(owed_to_bias(query, own_odds, target, path, score), 0, score);
}

}  // namespace swsearch
