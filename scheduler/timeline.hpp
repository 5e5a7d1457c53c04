// A record of when each task was where.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/task.hpp"

namespace swsearch::scheduling {

using clock = std::chrono::steady_clock;

[[nodiscard]] inline double seconds(clock::duration time) {
    return std::chrono::duration<double>(time).count();
}

class timeline {
public:
    struct event {
        std::string_view name;           ///< a string literal
        std::optional<placement> where;  ///< none for work on the host
        std::uint64_t task;
        std::uint64_t size;
        clock::time_point begin;
        clock::time_point end = clock::now();
    };

    /// Safe from any thread.
    void record(const event& happened);

    /// In Chrome's trace format, which Perfetto reads. The host is process 0; devices follow, with a row per slot.
    [[nodiscard]] std::string json() const;

private:
    clock::time_point origin_ = clock::now();
    mutable std::mutex mutex_;
    std::vector<event> events_;
};

}  // namespace swsearch::scheduling
