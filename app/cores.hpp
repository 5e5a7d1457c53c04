#pragma once

#include <filesystem>
#include <optional>

namespace swsearch::app {

/// The tightest CPU quota of this process's control groups, in cores. `root` is where /proc and /sys are.
[[nodiscard]] std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// By the affinity mask and the quota.
[[nodiscard]] int allowed_cores();

}  // namespace swsearch::app
