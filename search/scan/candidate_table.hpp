#pragma once

#include <cmath>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "search/plan/search_plan.hpp"
#include "search/scan/candidate_list.hpp"
#include "search/scan/collector.hpp"

namespace swsearch {

/// One query's candidates, in any order.
struct query_candidates {
    std::uint32_t query;  ///< within its batch
    std::vector<const candidate*> candidates;
    std::vector<candidate> copies{};  ///< that they point to, if the list may still change
};

/// Keeps each query's best candidates. Where ranks are provisional it cannot tell which those are, so its lists grow
/// until they are thinned.
class candidate_table final : public collector {
public:
    /// The plan must outlive this.
    explicit candidate_table(const search_plan& plan);

    [[nodiscard]] demands needs() const override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, const database_chunk& chunk,
                                          database_size so_far) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) override;
    void save(scheduling::message_writer& out) const override;
    void restore(scheduling::message_reader& in) override;
    void forget_written() override { cut_lists_ = 0; }

    /// Valid while the batch gets no more candidates and is not thinned. Any thread may ask.
    [[nodiscard]] std::vector<query_candidates> of(const query_batch& batch) const;
    /// Copies of the lists that have grown so long that they should be thinned or, `eagerly`, that have grown somewhat.
    [[nodiscard]] std::vector<query_candidates> to_review(const query_batch& batch, bool eagerly) const;
    /// Any thread may call it.
    void thin(const query_batch& batch, std::uint32_t query, const list_verdict& verdict);
    /// Forgets a batch whose results are with the sink. The limit on hits cut that many of its lists.
    void retire(const query_batch& batch, std::size_t cut_lists);
    [[nodiscard]] std::size_t cut_lists() const { return cut_lists_; }

private:
    struct query_state {
        candidate_list best;
        /// Lower scores fail the limits whatever the target. They could only displace others that fail.
        int passing;
        double worst_passing = INFINITY;  ///< of the E-values in ranks
        int ranking_floor = 1;            ///< lower scores are behind the list's bar
        std::size_t thinned_to = 0;       ///< the list's size after it was last thinned
    };

    /// Whether a floor from the bar may hide a pair's lesser windows, because all of the pair can be aligned instead.
    [[nodiscard]] bool can_align_whole(const database_chunk& chunk, std::size_t query) const;
    /// `windows` are one pair's, the best first.
    void offer(database_chunk& chunk, std::size_t query, std::span<const framed_pair> windows);

    const search_plan& plan_;
    std::vector<query_state> states_;
    mutable std::vector<std::mutex> mutexes_;  ///< for the states of each batch
    std::size_t cut_lists_ = 0;
};

}  // namespace swsearch
