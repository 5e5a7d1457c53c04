#pragma once

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "search/plan/search_plan.hpp"
#include "search/scan/candidate_list.hpp"
#include "search/scan/collector.hpp"

namespace swsearch {

/// Some queries of one batch, counted within it.
struct query_selection {
    const query_batch* batch = nullptr;
    std::vector<std::uint32_t> members{};
};

/// Keeps each query's best candidates. Where ranks are provisional it cannot tell which those are, so its lists grow
/// until they are thinned.
class candidate_table final : public collector {
public:
    /// The plan must outlive this.
    explicit candidate_table(const search_plan& plan);

    [[nodiscard]] demands needs() const override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, database_size so_far) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) override;
    void save(scheduling::message_writer& out) const override;
    void restore(scheduling::message_reader& in) override;
    void forget_written() override { cut_lists_ = 0; }

    /// Any thread may ask. Until the query's batch has met the whole database, that takes the scan's lock.
    [[nodiscard]] std::vector<candidate> of(std::size_t query, bool is_complete) const;
    /// The queries whose lists the last take() has left in need of thinning, once.
    [[nodiscard]] query_selection take_crowded() { return std::exchange(crowded_, {}); }
    /// See candidate_list::thin.
    void thin(std::size_t query, std::span<const std::uint64_t> targets, const hit_rank& bar);
    /// Forgets a batch whose results are with the sink. The limit on hits cut that many of its lists.
    void retire(const query_batch& batch, std::size_t cut_lists);
    [[nodiscard]] std::size_t cut_lists() const { return cut_lists_; }

private:
    struct query_state {
        candidate_list best;
        /// Lower scores fail the limits whatever the target. They could only displace others that fail.
        int passing;
        int ranking_floor = 1;       ///< lower scores are behind the list's bar
        std::size_t thinned_to = 0;  ///< the list's size after it was last thinned
    };

    /// `windows` are one pair's, the best first.
    void offer(database_chunk& chunk, std::size_t query, std::span<const framed_pair> windows);

    const search_plan& plan_;
    mutable std::mutex mutex_;
    std::vector<query_state> states_;
    database_size so_far_;
    query_selection crowded_;
    std::size_t cut_lists_ = 0;
};

}  // namespace swsearch
