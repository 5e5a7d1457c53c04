#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "scheduler/region.hpp"

namespace swsearch::scheduling {

/// Orders the tasks whose regions conflict, so that the result is that of running them one by one.
class dependencies {
public:
    /// Returns whether the task may run at once.
    bool add(std::uint64_t id, std::span<const access> regions);
    /// Returns the tasks that may now run.
    [[nodiscard]] std::vector<std::uint64_t> remove(std::uint64_t id, std::span<const access> regions);

private:
    struct array_users {
        std::multimap<std::uint64_t, range> readers;
        std::multimap<std::uint64_t, range> writers;
    };

    std::map<const host_array*, array_users> users_;
    std::map<std::uint64_t, std::size_t> awaited_;  ///< how many tasks each waits for
    std::map<std::uint64_t, std::set<std::uint64_t>> followers_;
};

}  // namespace swsearch::scheduling
