#include "scheduler/task_buffer.hpp"

#include <iterator>

namespace swsearch::scheduling {

void task_buffer::add(std::uint64_t id, std::uint64_t size) {
    by_size_.emplace(size, id);
    by_age_.emplace(id, arrival{.size = size, .taken_before = taken_});
    total_size_ += size;
}

std::uint64_t task_buffer::next() const {
    if (order_ == task_order::fifo || is_overdue()) {
        return by_age_.begin()->first;
    }
    if (order_ == task_order::ascending) {
        return smallest();
    }
    if (order_ == task_order::descending) {
        return by_size_.lower_bound({by_size_.rbegin()->first, 0})->second;
    }
    return next_on_mountain().altitude.second;
}

void task_buffer::take(std::uint64_t id) {
    if (const position step = next_on_mountain(); step.altitude.second == id) {
        on_mountain_ = step;
    }
    const std::uint64_t size = by_age_.extract(id).mapped().size;
    by_size_.erase({size, id});
    total_size_ -= size;
    ++taken_;
    if (by_size_.empty()) {
        on_mountain_ = {};
    }
}

std::vector<std::uint64_t> task_buffer::oldest(std::size_t count) const {
    std::vector<std::uint64_t> ids;
    for (auto entry = by_age_.begin(); entry != by_age_.end() && ids.size() < count; ++entry) {
        ids.push_back(entry->first);
    }
    return ids;
}

/// On the way up every other task is left for the way down. At the bottom, the next climb begins.
task_buffer::position task_buffer::next_on_mountain() const {
    const auto above = by_size_.lower_bound(on_mountain_.altitude);
    if (!on_mountain_.climbing && above != by_size_.begin()) {
        return {.altitude = *std::prev(above), .climbing = false};
    }
    if (above != by_size_.end() && std::next(above) != by_size_.end()) {
        return {.altitude = *std::next(above), .climbing = true};
    }
    return {.altitude = *by_size_.rbegin(), .climbing = false};
}

}  // namespace swsearch::scheduling
