// Times some jobs with the region cache off, on, and on with placement.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "scheduler/cuda_device.hpp"
#include "scheduler/jobs.hpp"

namespace swsearch::scheduling::bench {

/// Tasks in a job.
inline constexpr std::size_t bands = 16;

struct problem {
    /// Resets the arrays, and returns the jobs for that many devices.
    std::function<std::vector<job>(std::size_t devices, bool placed)> jobs;
    std::function<bool()> is_right;
};

/// A whole program: on one and two workers of this host or, under mpirun, on a GPU of each rank. Its arguments are the
/// problem's size and a limit on the links between ranks.
int compare_caching(int count, char** words, const job_kernel& kernel, const std::function<problem(std::size_t)>& make);

}  // namespace swsearch::scheduling::bench
