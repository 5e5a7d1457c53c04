#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace swsearch {

/// The tightest CPU quota of this process's control groups, in cores. `root` is where /proc and /sys are.
[[nodiscard]] std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// By the affinity mask and the quota.
[[nodiscard]] int allowed_cores();

/// What OMP_NUM_THREADS asks for, if it is set.
[[nodiscard]] std::optional<int> threads_of_environment();

/// What a process may use. Those on one host that may use the same cores divide them.
struct host_view {
    std::string host;
    std::string core_set;  ///< any text that is equal for equal sets
    int cores;
};

[[nodiscard]] host_view view_of_host();

}  // namespace swsearch
