// The tasks that wait for a device, sorted by size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "scheduler/options.hpp"

namespace swsearch::scheduling {

/// Holds the numbers of tasks; the lowest is the oldest. The order applies to whatever is waiting.
class task_buffer {
public:
    /// A task goes next, whatever its size, once `patience` others have been taken during its wait.
    task_buffer(task_order order, std::uint64_t patience) : order_(order), patience_(patience) {}

    void add(std::uint64_t id, std::uint64_t size);
    /// The task whose turn it is. The buffer must not be empty.
    [[nodiscard]] std::uint64_t next() const;
    /// Any task may be taken.
    void take(std::uint64_t id);

    [[nodiscard]] std::size_t size() const { return by_size_.size(); }
    [[nodiscard]] std::uint64_t total_size() const { return total_size_; }
    /// Whether next() has waited too long to be passed over.
    [[nodiscard]] bool is_overdue() const { return taken_ - by_age_.begin()->second.taken_before >= patience_; }
    [[nodiscard]] std::uint64_t smallest() const { return by_size_.begin()->second; }
    [[nodiscard]] std::vector<std::uint64_t> oldest(std::size_t count) const;

private:
    using key = std::pair<std::uint64_t, std::uint64_t>;  // size, id

    struct arrival {
        std::uint64_t size;
        std::uint64_t taken_before;
    };

    struct position {
        key altitude{};
        bool climbing = false;
    };

    [[nodiscard]] position next_on_mountain() const;

    task_order order_;
    std::uint64_t patience_;
    std::uint64_t taken_ = 0;
    std::uint64_t total_size_ = 0;
    std::set<key> by_size_;
    std::map<std::uint64_t, arrival> by_age_;
    position on_mountain_;
};

}  // namespace swsearch::scheduling
