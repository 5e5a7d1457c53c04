#include "scheduler/task_buffer.hpp"

#include <iterator>

namespace swsearch::scheduling {

void task_buffer::add(std::uint64_t id, std::uint64_t size) {
    by_size_.emplace(size, id);
    by_age_.emplace(id, arrival{.size = size, .taken_before = taken_});
}

std::uint64_t task_buffer::take() {
    const key chosen = choose();
    by_size_.erase(chosen);
    by_age_.erase(chosen.second);
    ++taken_;
    return chosen.second;
}

task_buffer::key task_buffer::choose() {
    const auto& [oldest_id, oldest] = *by_age_.begin();
    if (order_ == task_order::fifo || taken_ - oldest.taken_before >= patience_) {
        return {oldest.size, oldest_id};
    }
    if (order_ == task_order::ascending) {
        return *by_size_.begin();
    }
    if (order_ == task_order::descending) {
        return *by_size_.lower_bound({by_size_.rbegin()->first, 0});
    }
    return altitude_ = next_on_mountain();
}

/// On the way up every other task is left for the way down. At the bottom, the next climb begins.
task_buffer::key task_buffer::next_on_mountain() {
    auto above = by_size_.lower_bound(altitude_);
    if (!climbing_ && above != by_size_.begin()) {
        return *std::prev(above);
    }
    if (above != by_size_.end() && std::next(above) != by_size_.end()) {
        climbing_ = true;
        return *std::next(above);
    }
    climbing_ = false;
    return *by_size_.rbegin();
}

}  // namespace swsearch::scheduling
