// The limits on hits with every default filled in, and what follows from them for the scan and the aligner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>

#include "align_kernels/traceback/alignment_rules.hpp"
#include "search/plan/method.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

struct hit_rules {
    /// Where the method has no statistics, the defaults that need them give way.
    hit_rules(const hit_limits& limits, const search_method& method);

    /// Whether a pair's best window is not enough, because other alignments than its best one can matter.
    [[nodiscard]] bool need_every_window() const {
        return may_lose_best || max_alignments > 1 || alignments.max_drop != alignment_rules::any_drop;
    }

    bool composition;
    bool ranks_by_evalue;
    bool reverses_ties;
    std::size_t max_alignments;  ///< that are reported for a pair
    /// Whether a discount, a limit or a rule for fits may let a lesser alignment of a pair take the place of a better
    /// one.
    bool may_lose_best;
    /// What the aligner is asked for at first. No score below its least one passes the limits, whatever the database.
    alignment_rules alignments;
    /// Whether a pair may rank lower, once it is aligned, than its score promises.
    bool are_ranks_provisional;
    /// Letters that the aligner needs on each side of a window, to see every word that reaches into it.
    std::size_t window_margin = 0;
};

/// Lower E-values come first, then higher scores, and then database order. By default it is behind all others.
struct hit_rank {
    double evalue = std::numeric_limits<double>::infinity();  ///< 0 where scores alone rank
    double score = 0;
    std::uint64_t target = 0;        ///< its place in the database
    bool is_order_reversed = false;  ///< of the database, as in BLAST+

    [[nodiscard]] bool before(const hit_rank& other) const {
        return is_order_reversed ? std::tie(evalue, other.score, other.target) < std::tie(other.evalue, score, target)
                                 : std::tie(evalue, other.score, target) < std::tie(other.evalue, score, other.target);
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
    /// A rank with a higher E-value fails that limit in that database, and one with a lower passes it or nearly does.
    [[nodiscard]] double as_rank(double evalue_limit, std::size_t query_length, database_size database) const;
    /// No lower score ranks before `bar`, whatever the target. `known` is such a score too.
    [[nodiscard]] int floor(const hit_rank& bar, std::size_t query_length, score_line calibration, int known) const;

private:
    const statistics* model_ = nullptr;
    bool reverses_ties_;
};

}  // namespace swsearch
