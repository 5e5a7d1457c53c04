#include "align_kernels/rising_floors.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace swsearch {
namespace {

/// For each query, the `count`-th highest of the values that it has been offered, or 0 if they were fewer.
class nth_highest {
public:
    nth_highest(std::size_t queries, std::size_t count) : heaps_(queries), lowest_(queries), count_(count) {}

    void offer(std::uint32_t query, int value) {
        if (value <= lowest_[query]) {
            return;
        }
        std::vector<int>& heap = heaps_[query];
        if (heap.size() == count_) {
            std::ranges::pop_heap(heap, std::greater{});
            heap.pop_back();
        }
        heap.push_back(value);
        std::ranges::push_heap(heap, std::greater{});
        lowest_[query] = heap.size() == count_ ? heap.front() : 0;
    }

    [[nodiscard]] int of(std::size_t query) const { return lowest_[query]; }

private:
    std::vector<std::vector<int>> heaps_;
    std::vector<int> lowest_;
    std::size_t count_;
};

}  // namespace

rising_floors::rising_floors(const arrangement& work)
    : work_(work), floors_(work.input().floors.begin(), work.input().floors.end()) {}

pass_input rising_floors::input() const {
    pass_input risen = work_.input();
    risen.floors = floors_;
    return risen;
}

std::vector<scored_pair> rising_floors::leaders(std::vector<scored_pair> unsure, const rung& bound) {
    if (work_.input().wanted >= work_.input().pieces.size()) {
        return unsure;
    }
    nth_highest last_wanted(floors_.size(), work_.input().wanted);
    for (const scored_pair& pair : unsure) {
        last_wanted.offer(pair.query, pair.score);
    }
    // A value near an overflow bounds nothing, so its pair leads too.
    const auto follows = [&](const scored_pair& pair) {
        return pair.score < std::min<std::int64_t>(last_wanted.of(pair.query), bound.exact_below) - bound.slack;
    };
    const auto leading = std::ranges::partition(unsure, follows);
    std::vector<scored_pair> chosen(leading.begin(), leading.end());
    unsure.erase(leading.begin(), leading.end());
    held_ = std::move(unsure);
    slack_ = bound.slack;
    return chosen;
}

void rising_floors::raise(std::vector<scored_pair>& settled) {
    if (work_.input().wanted >= work_.input().pieces.size()) {
        return;
    }
    nth_highest last_wanted(floors_.size(), work_.input().wanted);
    for (const scored_pair& pair : settled) {
        // A target must not count twice.
        if (work_.is_first_piece(pair.target)) {
            last_wanted.offer(pair.query, pair.score);
        }
    }
    for (std::size_t query = 0; query < floors_.size(); ++query) {
        floors_[query] = std::max(floors_[query], last_wanted.of(query));
    }
    std::erase_if(settled, [this](const scored_pair& pair) { return pair.score < floors_[pair.query]; });
}

std::vector<scored_pair> rising_floors::followers() {
    std::erase_if(held_, [this](const scored_pair& pair) { return pair.score + slack_ < floors_[pair.query]; });
    return std::exchange(held_, {});
}

}  // namespace swsearch
