// How much of an alignment's score its stretches owe to being biased or repetitive.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"
#include "search/statistics/gumbel_parameters.hpp"

namespace swsearch {

/// A pair of letters that scores s has odds of exp(λ s), which average 1 in ordinary unrelated sequences. Where the
/// letters around a pair would have had higher odds in its place, that much of the pair's score is no sign of descent.
/// In DNA the rule is simpler: the pairs in which DUST masks a letter count for nothing, and all others in full.
class composition_rule {
public:
    /// The rule looks at no more than this many letters of the target on each side of an alignment.
    static constexpr std::size_t flank = 64;

    /// A position's odds by the target's code, and then 1 for a place past the target's ends.
    using odds_row = std::array<float, 32>;

    composition_rule(const scoring_scheme& scheme, bool nucleotides, const gumbel_parameters& parameters);

    /// Of proteins.
    [[nodiscard]] double ungapped_lambda() const { return ungapped_lambda_; }

    /// A row for each position of a query that has rows of its own, and otherwise none.
    [[nodiscard]] std::vector<odds_row> own_odds_of(const profile& query) const;

    /// The score to compute bits and E-value from: at least 0, and at most `score`, which is the alignment's.
    /// `query` is a whole frame. `target` is the aligned stretch and its flanks, and the path counts from its start.
    /// A flank of fewer than `flank` letters means that the target ends there. A query with rows of its own
    /// needs what own_odds_of gives.
    [[nodiscard]] double fair_score(const profile& query, std::string_view target, const alignment& path, int score,
                                    std::span<const odds_row> own_odds = {}) const;

private:
    class surroundings;

    [[nodiscard]] odds_row odds_of(const score_row& scores) const;
    /// Of a protein's score.
    [[nodiscard]] double owed_to_bias(const profile& query, std::span<const odds_row> own_odds, std::string_view target,
                                      const alignment& path, int score) const;

    bool nucleotides_;
    double gapped_lambda_;
    double ungapped_lambda_;
    std::vector<float> usual_odds_;
    std::vector<odds_row> matrix_odds_;  ///< by the query's code
};

}  // namespace swsearch
