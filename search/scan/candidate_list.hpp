#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "align_kernels/scanner.hpp"
#include "search/database/kept_target.hpp"

namespace swsearch {

/// Higher scores come first, and equal ones in database order.
struct candidate_rank {
    int score;
    std::uint64_t target;

    [[nodiscard]] bool before(const candidate_rank& other) const {
        return score != other.score ? score > other.score : target < other.target;
    }
};

/// A target that may become one of a query's hits.
struct candidate {
    candidate_rank rank;
    std::shared_ptr<const kept_target> target;
    letter_range window;  ///< holds the alignment; it depends on the device, so no output may depend on it
    int query_frame;
    int target_frame;
    letter_range rows{.begin = 0, .end = UINT32_MAX};  ///< the same for the query; checkpoints do without it
};

/// One query's best candidates. The result does not depend on the order in which they are offered.
class candidate_list {
public:
    explicit candidate_list(std::size_t capacity) : capacity_(capacity) {}

    /// No lower score is admitted.
    [[nodiscard]] int floor() const { return full() ? heap_.front().rank.score : 1; }
    [[nodiscard]] bool admits(candidate_rank rank) const { return !full() || rank.before(heap_.front().rank); }

    /// The list must admit it.
    void add(candidate found) {
        if (full()) {
            drop_worst();
        }
        heap_.push_back(std::move(found));
        std::ranges::push_heap(heap_, &candidate_rank::before, &candidate::rank);
    }

    void drop_below(int score) {
        while (!heap_.empty() && heap_.front().rank.score < score) {
            drop_worst();
        }
    }

    void release() { heap_ = std::vector<candidate>(); }
    [[nodiscard]] const std::vector<candidate>& unsorted() const { return heap_; }

private:
    [[nodiscard]] bool full() const { return heap_.size() == capacity_; }

    void drop_worst() {
        std::ranges::pop_heap(heap_, &candidate_rank::before, &candidate::rank);
        heap_.pop_back();
    }

    std::size_t capacity_;
    std::vector<candidate> heap_;  ///< the worst on top
};

}  // namespace swsearch
