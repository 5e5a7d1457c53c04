// The order of a query's targets, and of a pair's alignments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>

#include "search/hit_rules.hpp"

namespace swsearch {

/// Lower E-values come first, then higher scores, and then database order. By default it is behind all others.
struct hit_rank {
    double evalue = std::numeric_limits<double>::infinity();  ///< 0 where scores alone rank
    double score = 0;
    std::uint64_t target = 0;  ///< its place in the database

    [[nodiscard]] bool before(const hit_rank& other) const {
        return std::tie(evalue, other.score, target) < std::tie(other.evalue, score, other.target);
    }
    [[nodiscard]] bool ties(const hit_rank& other) const { return evalue == other.evalue && score == other.score; }
};

/// The size of the database changes all E-values of a query by one factor, so ranks are known before it is.
class ranking {
public:
    /// The method must outlive this.
    ranking(const hit_rules& rules, const search_method& method);

    [[nodiscard]] bool follows_scores() const { return model_ == nullptr; }

    [[nodiscard]] hit_rank of(discounted_score score, pair_lengths lengths, std::uint64_t target) const;
    /// No lower score ranks before `bar`, whatever the target. `known` is such a score too.
    [[nodiscard]] int floor(const hit_rank& bar, std::size_t query_length, int known) const;

private:
    const statistics* model_ = nullptr;
};

}  // namespace swsearch
