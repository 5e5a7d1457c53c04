#include "align_kernels/cpu/word_reach.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "align_kernels/cpu/tile_scores.hpp"
#include "align_kernels/scoring/words.hpp"

namespace swsearch::cpu {
namespace {

/// The points of some words, from the one before their first letters to the one after their last.
struct word_points {
    std::uint32_t row;
    std::uint32_t column;
    std::uint32_t count;
};

std::uint64_t reversed_bits(std::uint64_t bits) {
    for (const auto& [shift, low] :
         {std::pair(1U, 0x5555555555555555U), {2U, 0x3333333333333333U}, {4U, 0x0f0f0f0f0f0f0f0fU}}) {
        bits = (bits & low) << shift | (bits >> shift & low);
    }
    return __builtin_bswap64(bits);
}

/// Gotoh's recurrence, in which paths start only at words and end once they have dropped too far. A value is how much
/// further a path may drop, plus 1. For the paths that lead to words, the matrix of tiles is turned round.
template <class cell>
class word_flood {
public:
    word_flood(const profile& query, std::string_view target, int full, const simd_kernels& simd, bool is_mirrored)
        : scores_(query, target, is_mirrored),
          gaps_(query.scheme().gaps),
          full_(static_cast<cell>(full)),
          kernel_(std::get<flood_kernel<cell>>(simd.floods)),
          last_{static_cast<std::uint32_t>(target.size() / tile_side),
                static_cast<std::uint32_t>(query.size() / tile_side)},
          is_mirrored_(is_mirrored) {}

    /// `take` gets the tiles in this flood's order.
    void run(std::vector<word_points> words, const tile_taker& take, const std::stop_token& stop) && {
        for (word_points& one : is_mirrored_ ? std::span(words) : std::span<word_points>()) {
            one.row = (last_.strip + 1) * tile_side - one.row - one.count;
            one.column = (last_.column + 1) * tile_side - one.column - one.count;
        }
        std::ranges::sort(words, {}, &word_points::column);
        for (auto next = words.begin(); (next != words.end() || !due_.empty()) && !stop.stop_requested();) {
            if (next != words.end() && (due_.empty() || next->column / tile_side <= due_.begin()->first.column)) {
                add_starts(*next++);
            } else {
                compute(due_.begin()->first, due_.begin()->second, take);
                due_.erase(due_.begin());
            }
        }
    }

private:
    struct waiting_tile {
        tile_mask starts{};
        tile_edge<cell> left;
        tile_edge<cell> above;
        cell corner = 0;
    };

    void add_starts(word_points word) {
        while (word.count > 0) {
            const std::uint32_t row = word.row % tile_side;
            const std::uint32_t column = word.column % tile_side;
            const auto inside = std::min<std::uint32_t>(word.count, tile_side - std::max(row, column));
            tile_mask& starts = due_[{static_cast<std::uint32_t>(word.column / tile_side),
                                      static_cast<std::uint32_t>(word.row / tile_side)}]
                                    .starts;
            for (std::uint32_t step = 0; step < inside; ++step) {
                starts[column + step] |= std::uint64_t{1} << (row + step);
            }
            word = {word.row + inside, word.column + inside, word.count - inside};
        }
    }

    void compute(tile_place where, const waiting_tile& own, const tile_taker& take) {
        const tile_place real =
            is_mirrored_ ? tile_place{last_.column - where.column, last_.strip - where.strip} : where;
        tile_mask reached = kernel_({.gaps = gaps_,
                                     .scores = scores_.of(real),
                                     .left = own.left,
                                     .above = own.above,
                                     .corner = own.corner,
                                     .right = right_,
                                     .below = below_},
                                    own.starts, full_);
        const std::uint64_t rows = std::reduce(reached.begin(), reached.end(), std::uint64_t{0}, std::bit_or{});
        const bool has_right = where.column < last_.column;
        const bool has_below = where.strip < last_.strip;
        if (has_right && reached.back() != 0) {
            due_[{where.column + 1, where.strip}].left = right_;
        }
        if (has_below && rows >> (tile_side - 1) != 0) {
            due_[{where.column, where.strip + 1}].above = below_;
        }
        if (has_right && has_below && below_.h.back() > 0) {
            due_[{where.column + 1, where.strip + 1}].corner = below_.h.back();
        }
        if (is_mirrored_) {
            std::ranges::reverse(reached);
            std::ranges::transform(reached, reached.begin(), reversed_bits);
        }
        if (rows != 0) {
            take(real, reached);
        }
    }

    tile_scores<cell> scores_;
    gap_costs gaps_;
    cell full_;
    flood_kernel<cell> kernel_;
    tile_place last_;
    bool is_mirrored_;
    std::map<tile_place, waiting_tile> due_;
    tile_edge<cell> right_;
    tile_edge<cell> below_;
};

}  // namespace

void find_reach_of_words(const profile& query, std::string_view target, const alignment_rules& rules,
                         const simd_kernels& simd, std::size_t most_bytes, const tile_taker& take,
                         const std::stop_token& stop) {
    std::vector<word_points> words;
    std::deque<std::pair<tile_place, tile_mask>> before_words;
    const auto require_room = [&] {
        if (words.size() * sizeof(word_points) + before_words.size() * sizeof(tile_mask) > most_bytes) {
            throw std::length_error("a pair's words pass the limit on memory");
        }
    };
    const auto note = [&](const word_match& found) {
        require_room();
        words.push_back({found.in_query, found.in_target, found.length + 1});
        return true;
    };
    word_index({&query, 1}, rules.word, target.size()).find({&target, 1}, note, stop);

    // Half of the range is left for sums. No sequences that fit the memory lose as much.
    const int full = std::min(rules.max_drop, INT32_MAX / 2) + 1;
    const auto flood = [&](std::vector<word_points> starts, bool is_mirrored, const tile_taker& reached) {
        if (full < exact_below<std::int8_t>(query.range())) {
            word_flood<std::int8_t>(query, target, full, simd, is_mirrored).run(std::move(starts), reached, stop);
        } else {
            word_flood<std::int32_t>(query, target, full, simd, is_mirrored).run(std::move(starts), reached, stop);
        }
    };
    flood(words, true, [&](tile_place where, const tile_mask& cells) {
        require_room();
        before_words.emplace_front(where, cells);
    });
    const auto take_before = [&](tile_place where) {
        for (; !before_words.empty() && before_words.front().first < where; before_words.pop_front()) {
            take(before_words.front().first, before_words.front().second);
        }
    };
    flood(std::move(words), false, [&](tile_place where, const tile_mask& cells) {
        take_before(where);
        if (before_words.empty() || before_words.front().first != where) {
            take(where, cells);
        } else {
            tile_mask& both = before_words.front().second;
            std::ranges::transform(both, cells, both.begin(), std::bit_or{});
        }
    });
    take_before({UINT32_MAX, UINT32_MAX});
}

}  // namespace swsearch::cpu
