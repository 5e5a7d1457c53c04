// Work over arrays, cut into tasks by ranges.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/scheduler.hpp"

namespace swsearch::scheduling {

/// Computes a range of blocks. It may touch only the task's regions.
using job_kernel = std::function<void(range blocks, const context&)>;

struct job {
    std::size_t blocks = 0;  ///< rows, items or whatever else the work divides into
    std::size_t blocks_per_task = 1;
    std::function<std::vector<access>(range blocks)> regions;
    job_kernel kernel;
    /// Whether results stay on the devices, for a later job to read.
    bool keeps_results = false;
    /// Optional. Says which device takes a range.
    std::function<std::size_t(range blocks)> device{};
    /// By which other hosts know the kernel; see job_stages.
    std::string name{};
};

[[nodiscard]] std::vector<task> tasks_of(const job& work);

/// Runs the jobs as if one after the other, though a task waits only for those whose regions it needs. Returns when
/// all are done; nothing else may use the scheduler meanwhile.
///
/// If a device fails with results that it kept, the jobs start again on the others. For that, with more than one
/// device, inputs that the jobs overwrite are first copied on the host.
void run_jobs(scheduler& pool, std::span<const job> jobs);

/// For a relay: the stages of a task that was cut from the job of that name on another host.
[[nodiscard]] per_stage<stage_function> job_stages(std::string_view description,
                                                   const std::function<job_kernel(std::string_view name)>& kernel_of);

}  // namespace swsearch::scheduling
