// The limits on hits with every default filled in, and what follows from them for the scan and the aligner.
#pragma once

#include <cstddef>

#include "align_kernels/alignment_rules.hpp"
#include "search/query/method.hpp"
#include "search/settings.hpp"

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
    std::size_t max_alignments;  ///< that are reported for a pair
    /// Whether a discount or a limit may let a lesser alignment of a pair take the place of a better one.
    bool may_lose_best;
    /// What the aligner is asked for at first. No score below its least one passes the limits, whatever the database.
    alignment_rules alignments;
    /// Whether a pair may rank lower, once it is aligned, than its score promises.
    bool are_ranks_provisional;
    /// Letters that the aligner needs on each side of a window, to see every word that reaches into it.
    std::size_t window_margin = 0;
};

}  // namespace swsearch
