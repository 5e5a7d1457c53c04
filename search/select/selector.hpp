#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <stop_token>
#include <vector>

#include "search/align/device_aligner.hpp"
#include "search/resume/progress_keeper.hpp"
#include "search/select/selection.hpp"
#include "search/select/sink.hpp"

namespace swsearch {

/// Runs select_hits beside the scan, and gives the sink the results in order. A batch keeps its candidates until the
/// sink has its results, so a checkpoint never waits for an alignment.
class selector {
public:
    /// All arguments must outlive this. After an interrupt it aligns no further, and gives the sink nothing more.
    selector(const search_plan& plan, const chunk_stream& chunks, candidate_table& candidates, progress_keeper& keeper,
             device_turn& devices, sink& out, const std::stop_token& interrupt);
    selector(const selector&) = delete;
    selector& operator=(const selector&) = delete;
    /// Drops the jobs that have not started, and waits for the others.
    ~selector();

    /// For the scan's callbacks, after a task of that batch. It does not wait. Besides advancing, it starts to review
    /// the batch's lists that have grown long.
    void follow_scan(const query_batch& batch);
    /// Starts on the batches that have met the whole database, and gives the sink the results that are ready in turn.
    /// It waits up to `patience` for the first. Returns whether any batch is left.
    bool advance(std::chrono::milliseconds patience);
    /// Says for how many queries the limit on hits has left something out.
    void note_omissions(observer& listener) const;

private:
    [[nodiscard]] bool can_start_next() const;
    /// Runs the work on a thread of its own. While too many such threads run, the scan pauses.
    template <class function>
    [[nodiscard]] auto beside_scan(function work);
    void count_jobs(int change);
    [[nodiscard]] selection_context context_for(const query_batch& batch) const;
    [[nodiscard]] bool is_host_idle_until_the_end(const query_batch& batch) const;
    void deliver_next();

    const search_plan& plan_;
    const chunk_stream& chunks_;
    candidate_table& candidates_;
    const progress_keeper& keeper_;
    progress& done_;
    sink& out_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> on_interrupt_;
    device_turn& devices_;
    device_aligner alignments_;
    selection_context context_;
    std::mutex jobs_mutex_;
    int jobs_ = 0;
    std::map<std::size_t, std::future<void>> reviews_;  ///< the latest of each batch
    std::size_t delivered_;
    std::deque<std::future<std::vector<query_result>>> running_;  ///< the batches after those delivered
    std::size_t held_cut_lists_ = 0;                              ///< of the batches that are delivered but not retired
};

}  // namespace swsearch
