// The tasks that wait for a device, sorted by size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace swsearch::scheduling {

enum class task_order : std::uint8_t {
    fifo,
    ascending,
    descending,
    mountain,  ///< with tasks ranked from 1, the smallest: 2, 4, 6, ..., 5, 3, 1
};

/// Holds the numbers of tasks, which must rise as tasks arrive. The order applies to whatever is waiting.
class task_buffer {
public:
    /// A task goes next, whatever its size, once `patience` others have been taken during its wait.
    task_buffer(task_order order, std::uint64_t patience) : order_(order), patience_(patience) {}

    void add(std::uint64_t id, std::uint64_t size);
    /// The buffer must not be empty.
    [[nodiscard]] std::uint64_t take();
    [[nodiscard]] std::size_t size() const { return by_size_.size(); }

private:
    using key = std::pair<std::uint64_t, std::uint64_t>;  // size, id

    struct arrival {
        std::uint64_t size;
        std::uint64_t taken_before;
    };

    [[nodiscard]] key choose();
    [[nodiscard]] key next_on_mountain();

    task_order order_;
    std::uint64_t patience_;
    std::uint64_t taken_ = 0;
    std::set<key> by_size_;
    std::map<std::uint64_t, arrival> by_age_;
    key altitude_{};
    bool climbing_ = false;
};

}  // namespace swsearch::scheduling
