#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/refine/regions.hpp"

namespace swsearch {

/// How many at the head of a sorted list a limit of `most`, at least 1, allows.
template <class item, class projection>
[[nodiscard]] std::size_t count_within(const std::vector<item>& sorted, std::size_t most, bool keeps_ties,
                                       projection rank_of) {
    std::size_t count = std::min(most, sorted.size());
    while (keeps_ties && count < sorted.size() && rank_of(sorted[count]).ties(rank_of(sorted[count - 1]))) {
        ++count;
    }
    return count;
}

/// Chooses one query's hits among its candidates, in rounds: it asks for the regions of those that may be chosen, and
/// takes their alignments. One round is enough unless ranks are provisional. Then a pair that sinks makes room for the
/// next, until all those at the head of the list are aligned.
class hit_choice {
public:
    /// The plan must outlive this. Unless the database is whole, only what is sure to fail the limit on E-values does.
    hit_choice(const search_plan& plan, const query_batch& batch, std::uint32_t query,
               std::vector<candidate> candidates, database_size database);

    /// Appends nothing once the choice is made.
    void ask(std::vector<region>& regions);
    /// Each of the regions that it asked for, before it is asked again.
    void take(region&& aligned);
    [[nodiscard]] query_result finish() &&;

private:
    enum class state : std::uint8_t { scored, asked, settled };

    struct contender : candidate {
        state progress = state::scored;
        std::vector<hsp> alignments{};
    };

    /// Puts the pair's alignments in order, and gives it the rank of the first.
    void settle(contender& pair) const;
    /// How many at the head of the list the limit on hits allows.
    [[nodiscard]] std::size_t allowed() const;
    [[nodiscard]] pair_lengths lengths_of(const candidate& pair) const {
        return plan_.method.lengths_in({query_length_, pair.target->length}, pair.best.query_frame,
                                       pair.best.target_frame);
    }
    [[nodiscard]] bool passes(const candidate& pair, int score) const {
        return plan_.passes(score, lengths_of(pair), database_);
    }
    /// Those that pass the limit on E-values, with their statistics.
    [[nodiscard]] std::vector<hsp> significant_alignments(contender& pair) const;

    const search_plan& plan_;
    std::uint32_t query_;
    std::size_t number_;  ///< of the query, among the plan's
    std::size_t query_length_;
    database_size database_;
    std::vector<contender> contenders_;
    std::size_t looked_at_ = 0;
};

}  // namespace swsearch
