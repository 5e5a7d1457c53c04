// A record of when each task was where.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/clock.hpp"
#include "scheduler/task.hpp"

namespace swsearch::scheduling {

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

    [[nodiscard]] std::vector<event> events() const;
    /// In Chrome's trace format, which Perfetto reads. The host is process 0; devices follow, with a row per slot.
    [[nodiscard]] std::string json() const;

private:
    mutable std::mutex mutex_;
    std::vector<event> events_;
};

}  // namespace swsearch::scheduling
