#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "search/scan/candidate_list.hpp"
#include "search/scan/collector.hpp"
#include "search/search_plan.hpp"

namespace swsearch {

/// Keeps each query's best candidates.
class candidate_table final : public collector {
public:
    /// The plan must outlive this.
    explicit candidate_table(const search_plan& plan);

    [[nodiscard]] demands needs() const override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, const chunk_stream& chunks) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) override;
    void save(scheduling::message_writer& out) override;
    void restore(scheduling::message_reader& in) override;

    /// Any thread may read these, from when the query's batch has met the whole database until it is retired.
    [[nodiscard]] const std::vector<candidate>& of(std::size_t query) const { return states_[query].best.unsorted(); }
    /// Forgets a batch whose results are with the sink. The limit on hits cut that many of its lists.
    void retire(const query_batch& batch, std::size_t cut_lists);
    [[nodiscard]] std::size_t cut_lists() const { return cut_lists_; }

private:
    struct query_state {
        candidate_list best;
        /// Lower scores fail the limits whatever the target. They could only displace others that fail.
        int passing;
    };

    [[nodiscard]] std::shared_ptr<const kept_target> keep(database_chunk& chunk, const framed_pair& pair) const;

    const search_plan& plan_;
    std::mutex mutex_;
    std::vector<query_state> states_;
    std::size_t cut_lists_ = 0;
};

}  // namespace swsearch
