// A scan as the stages of a task, on whichever worker takes it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "scheduler/task.hpp"
#include "search/chunk_scan.hpp"
#include "search/workers.hpp"

namespace swsearch {

struct scan_state {
    /// Called in the download, as late as possible, so that the floors are fresh and translations live briefly.
    std::function<scan_input(const scheduling::context&)> prepare;
    scan_input input{};
    std::vector<found_pair> pairs{};  ///< from the readback on
};

/// `workers` are the scheduler's first devices, and must outlive the task.
[[nodiscard]] scheduling::per_stage<scheduling::stage_function> scan_stages(const std::shared_ptr<scan_state>& scan,
                                                                            const std::vector<worker>& workers);

}  // namespace swsearch
