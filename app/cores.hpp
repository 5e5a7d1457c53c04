#pragma once

#include <filesystem>
#include <optional>

#include "search/cluster.hpp"

namespace swsearch::app {

/// The tightest CPU quota of this process's control groups, in cores. `root` is where /proc and /sys are.
[[nodiscard]] std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// By the affinity mask and the quota.
[[nodiscard]] int allowed_cores();

[[nodiscard]] host_view view_of_host();

}  // namespace swsearch::app
