#include "search/engine/cores.hpp"

#include <omp.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>

#include "align_kernels/cpu/thread_pool.hpp"

namespace swsearch {
namespace {

/// Without a quota, version 2 of control groups writes "max" and version 1 writes -1.
std::optional<double> quota_in(const std::filesystem::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
    std::optional<double> tightest;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, path;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
            const std::optional<double> quota = quota_in(root / "sys/fs/cgroup" / controllers / group);
            if (quota && (!tightest || quota < tightest)) {
                tightest = quota;
            }
            if (group.empty()) {
                break;
            }
        }
    }
    return tightest;
}

int allowed_cores() {
    const cpu::core_mask mask = cpu::usable_cores();
    const auto cores = static_cast<double>(std::max(1, CPU_COUNT_S(sizeof mask, mask.data())));
    return static_cast<int>(std::ceil(std::min(cores, cpu_quota().value_or(cores))));
}

std::optional<int> threads_of_environment() {
    return std::getenv("OMP_NUM_THREADS") != nullptr ? std::optional(omp_get_max_threads()) : std::nullopt;
}

host_view view_of_host() {
    utsname names{};
    ::uname(&names);
    const cpu::core_mask cores = cpu::usable_cores();
    return {.host = names.nodename,
            .core_set = {reinterpret_cast<const char*>(&cores), sizeof cores},
            .cores = allowed_cores()};
}

}  // namespace swsearch
