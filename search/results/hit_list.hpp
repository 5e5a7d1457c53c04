#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "search/results/collector.hpp"

namespace swsearch {

/// Higher scores come first, and equal ones in database order.
struct hit_rank {
    int score;
    std::uint64_t target;

    [[nodiscard]] bool before(const hit_rank& other) const {
        return score != other.score ? score > other.score : target < other.target;
    }
};

struct hit {
    hit_rank rank;
    std::shared_ptr<const kept_target> target;
    letter_range window;
    int query_frame;
    int target_frame;
};

/// One query's best hits. The result does not depend on the order in which they are offered.
class hit_list {
public:
    explicit hit_list(std::size_t capacity) : capacity_(capacity) {}

    /// No lower score is admitted.
    [[nodiscard]] int floor() const { return full() ? heap_.front().rank.score : 1; }
    [[nodiscard]] bool admits(hit_rank rank) const { return !full() || rank.before(heap_.front().rank); }

    /// The list must admit it.
    void add(hit found) {
        if (full()) {
            drop_worst();
        }
        heap_.push_back(std::move(found));
        std::ranges::push_heap(heap_, &hit_rank::before, &hit::rank);
    }

    void drop_below(int score) {
        while (!heap_.empty() && heap_.front().rank.score < score) {
            drop_worst();
        }
    }

    [[nodiscard]] const std::vector<hit>& unsorted() const { return heap_; }
    /// The best first.
    [[nodiscard]] std::vector<hit> sorted() && {
        std::ranges::sort_heap(heap_, &hit_rank::before, &hit::rank);
        return std::move(heap_);
    }

private:
    [[nodiscard]] bool full() const { return heap_.size() == capacity_; }

    void drop_worst() {
        std::ranges::pop_heap(heap_, &hit_rank::before, &hit::rank);
        heap_.pop_back();
    }

    std::size_t capacity_;
    std::vector<hit> heap_;  ///< the worst on top
};

}  // namespace swsearch
