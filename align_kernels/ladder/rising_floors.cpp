#include "align_kernels/ladder/rising_floors.hpp"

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

    [[nodiscard]] std::vector<int> take() && { return std::move(lowest_); }

private:
    std::vector<std::vector<int>> heaps_;
    std::vector<int> lowest_;
    std::size_t count_;
};

constexpr unsigned query_shift = 32;

std::uint64_t key_of(const scored_pair& pair, const target_pieces& pieces) {
    return std::uint64_t{pair.query} << query_shift | pieces.target(pair.target);
}

}  // namespace

rising_floors::rising_floors(const arrangement& work)
    : work_(work), floors_(work.input().floors.begin(), work.input().floors.end()) {}

pass_input rising_floors::input() const {
    pass_input risen = work_.input();
    risen.floors = floors_;
    return risen;
}

std::vector<int> rising_floors::rank(const std::vector<scored_pair>& pairs, std::size_t wanted) {
    const target_pieces& pieces = work_.pieces();
    const bool wants_all = wanted >= pieces.targets();
    nth_highest last_wanted(floors_.size(), wanted);
    best_pieces_.clear();
    for (const scored_pair& pair : pairs) {
        if (pieces.is_cut(pair.target)) {
            int& best = best_pieces_[key_of(pair, pieces)];
            best = std::max(best, pair.score);
        } else if (!wants_all) {
            last_wanted.offer(pair.query, pair.score);
        }
    }
    for (const auto& [key, best] : best_pieces_) {
        last_wanted.offer(static_cast<std::uint32_t>(key >> query_shift), best);
    }
    return std::move(last_wanted).take();
}

int rising_floors::best_piece(const scored_pair& pair) const {
    const auto found =
        work_.pieces().is_cut(pair.target) ? best_pieces_.find(key_of(pair, work_.pieces())) : best_pieces_.end();
    return found == best_pieces_.end() ? 0 : found->second;
}

std::vector<scored_pair> rising_floors::leaders(std::vector<scored_pair> unsure, const rung& bound) {
    if (wants_every_piece()) {
        return unsure;
    }
    // Some more than are wanted, or a single loose bound among them would leave the floor low.
    const std::vector<int> last_wanted = rank(unsure, work_.input().wanted * 5 / 4 + 2);
    // A value near an overflow bounds nothing, so its pair leads too.
    const auto leading = std::ranges::partition(unsure, [&](const scored_pair& pair) {
        const int rival = std::max(last_wanted[pair.query], best_piece(pair));
        return pair.score < std::min<std::int64_t>(rival, bound.exact_below) - bound.slack;
    });
    std::vector<scored_pair> chosen(leading.begin(), leading.end());
    unsure.erase(leading.begin(), leading.end());
    held_ = std::move(unsure);
    slack_ = bound.slack;
    return chosen;
}

void rising_floors::raise(std::vector<scored_pair>& settled) {
    if (wants_every_piece()) {
        return;
    }
    std::ranges::transform(floors_, rank(settled, work_.input().wanted), floors_.begin(),
                           [](int a, int b) { return std::max(a, b); });
    std::erase_if(settled, [this](const scored_pair& pair) {
        return pair.score < std::max(floors_[pair.query], best_piece(pair));
    });
}

std::vector<scored_pair> rising_floors::followers() {
    std::erase_if(held_, [this](const scored_pair& pair) {
        return pair.score + slack_ < std::max(floors_[pair.query], best_piece(pair));
    });
    return std::exchange(held_, {});
}

}  // namespace swsearch
