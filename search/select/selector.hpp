#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <stop_token>
#include <vector>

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
             aligner& alignments, cpu::thread_pool& threads, sink& out, const std::stop_token& interrupt);
    selector(const selector&) = delete;
    selector& operator=(const selector&) = delete;
    /// Drops the jobs that have not started, and waits for the others.
    ~selector();

    /// Starts on the batches that have met the whole database, and gives the sink the results that are ready in turn.
    /// It waits up to `patience` for the first, and for as long as it takes to thin lists that have grown. Returns
    /// whether any batch is left.
    bool advance(std::chrono::milliseconds patience);
    /// Says for how many queries the limit on hits has left something out.
    void note_omissions(observer& listener) const;

private:
    [[nodiscard]] bool can_start_next() const;
    void thin_crowded_lists();
    void deliver_next();

    const search_plan& plan_;
    const chunk_stream& chunks_;
    candidate_table& candidates_;
    const progress_keeper& keeper_;
    progress& done_;
    sink& out_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> on_interrupt_;
    selection_context context_;
    std::size_t delivered_;
    std::deque<std::future<std::vector<query_result>>> running_;  ///< the batches after those delivered
    std::size_t held_cut_lists_ = 0;                              ///< of the batches that are delivered but not retired
};

}  // namespace swsearch
