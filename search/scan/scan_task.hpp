// A scan as the stages of a task, on whichever worker takes it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "scheduler/task.hpp"
#include "search/database/chunk_stream.hpp"
#include "search/engine/workers.hpp"
#include "search/scan/chunk_scan.hpp"

namespace swsearch {

/// What all scans of a round have in common. The members are as in scan_request.
struct scan_goal {
    std::size_t wanted = SIZE_MAX;
    std::size_t word = 0;  ///< the length of those that alignments must have; 0 for none
    bool takes_seeds = false;
    fit_rule fit{};
    bool scores_fits = false;
};

/// What a task does: one batch against one part of a chunk.
struct scan_job {
    const query_batch& batch;
    std::shared_ptr<database_chunk> chunk;
    const chunk_part& part;
    scan_goal goal;
    std::function<std::vector<int>()> floors;  ///< for each of the batch's frames, as they stand
    std::function<void(const scan_result&)> take;
};

/// What a scanner reads, and what keeps that valid.
struct scan_input {
    std::span<const profile> queries{};
    std::vector<int> floors{};
    scan_goal goal{};
    std::shared_ptr<const word_index> words{};
    target_letters targets{};
    std::vector<std::shared_ptr<const void>> storage{};
    std::shared_ptr<const void> lasting{};  ///< as in scan_request
};

struct scan_steps {
    /// Called in the download, as late as possible, so that the floors are fresh and translations live briefly.
    std::function<scan_input(const scheduling::context&)> prepare;
    /// Called in the readback.
    std::function<void(const scan_result&)> take;
    /// Gives the scanner of a slot.
    std::function<scanner&(scheduling::placement)> scanner_at;
};

[[nodiscard]] scheduling::per_stage<scheduling::stage_function> scan_stages(scan_steps steps);

}  // namespace swsearch
