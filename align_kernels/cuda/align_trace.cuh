// Follows a pair's best alignment back through its blocks, by the rule for ties in alignment.hpp. Each lane looks at
// another cell along the way that the path is going, so a step takes up to 32 columns.
#pragma once

#include <utility>

#include "align_kernels/cuda/align_matrix.cuh"

namespace swsearch::cuda {

/// Its columns lie backwards in the array `path`, each as 4 × the score after it + its column_code.
struct traced_path {
    cell_box box;
    unsigned columns;
};

class path_tracer {
public:
    /// `best_end` is that of the best block.
    __device__ path_tracer(block_matrix& matrix, std::uint64_t best_end)
        : matrix_(matrix),
          path_(matrix.array<std::uint32_t>(matrix.layout.path)),
          row_(static_cast<int>(
              std::min(matrix.pair.rows, (0x10000U - static_cast<std::uint16_t>(best_end)) * matrix.height))),
          column_(static_cast<int>(~static_cast<std::uint32_t>(best_end >> 16U)) + 1),
          value_(static_cast<int>(best_end >> 48U)) {}

    __device__ traced_path run() {
        enter_block();
        row_ = top_ + 1 + first_of([&](int k) { return top_ + k >= row_ || h(top_ + 1 + k, column_) == value_; });
        const auto query_end = static_cast<unsigned>(row_);
        const auto target_end = static_cast<unsigned>(column_);
        while (value_ > 0) {
            if (row_ <= top_ || column_ <= left_) {
                enter_block();
            }
            if (gap_ != pair_code) {
                continue_gap();
            } else if (!take_pairs()) {
                start_gap();
            }
        }
        __syncwarp();
        return {{static_cast<unsigned>(row_), query_end, static_cast<unsigned>(column_), target_end}, columns_};
    }

private:
    /// The least k for which the test holds.
    template <class function>
    __device__ static int first_of(function test) {
        for (int first = 0;; first += warp_lanes) {
            if (const unsigned hits = lanes_where(test(first + static_cast<int>(own_lane()))); hits != 0) {
                return first + __ffs(static_cast<int>(hits)) - 1;
            }
        }
    }

    __device__ void enter_block() {
        const block_place at{(row_ - 1) / matrix_.height, (column_ - 1) / block_columns};
        top_ = static_cast<int>(at.strip * matrix_.height);
        left_ = static_cast<int>(at.across * block_columns);
        left_edge_ = matrix_.left_edge(at);
        matrix_.compute_for_trace(at, row_ - 1, column_ - 1);
    }

    /// Of a cell of the block, or of the row or the column before it.
    [[nodiscard]] __device__ int h(int row, int column) const {
        if (row == top_) {
            return h_of(matrix_.store->above[column - left_]);
        }
        const unsigned rows = matrix_.layout.lane_rows;
        const unsigned lane = (row - top_ - 1) / rows;
        const unsigned in_lane = (row - top_ - 1) % rows;
        if (column == left_) {
            return left_edge_ == nullptr ? 0 : h_of(left_edge_[in_lane * warp_lanes + lane]);
        }
        const unsigned group = (column - left_ - 1 + lane) * (rows / 4) + in_lane / 4;
        return matrix_.array<std::uint16_t>(matrix_.layout.traced)[(group * warp_lanes + lane) * 4 + in_lane % 4];
    }

    [[nodiscard]] __device__ int score(int row, int column) const {
        const unsigned lane = (row - top_ - 1) / matrix_.layout.lane_rows;
        const unsigned in_lane = (row - top_ - 1) % matrix_.layout.lane_rows;
        const unsigned group = matrix_.store->codes[column - left_ - 1] * 4 + in_lane / 4;
        return reinterpret_cast<const std::int8_t*>(
            strip_scores(matrix_.store))[(group * warp_lanes + lane) * 4 + in_lane % 4];
    }

    /// Moves back by `count` columns of one kind. The lanes below that count give the scores after them.
    __device__ void take(column_code kind, int count, int score_after) {
        if (std::cmp_less(own_lane(), count)) {
            path_[columns_ + own_lane()] = 4 * score_after + kind;
        }
        columns_ += count;
        row_ -= kind == target_only_code ? 0 : count;
        column_ -= kind == query_only_code ? 0 : count;
    }

    /// The number of lanes, from the first, for which it holds.
    [[nodiscard]] __device__ static int leading(bool holds) {
        const unsigned others = lanes_where(!holds);
        return others == 0 ? warp_lanes : __ffs(static_cast<int>(others)) - 1;
    }

    /// False if the current cell's score does not come from a pair.
    __device__ bool take_pairs() {
        const int row = row_ - static_cast<int>(own_lane());
        const int column = column_ - static_cast<int>(own_lane());
        const bool is_inside = row > top_ && column > left_;
        const int here = is_inside ? h(row, column) : 0;
        const int before = is_inside ? h(row - 1, column - 1) : 0;
        const int count = leading(here > 0 && here == before + score(row, column));
        take(pair_code, count, here);
        value_ = count == 0 ? value_ : __shfl_sync(all_lanes, before, count - 1);
        return count > 0;
    }

    /// A gap's cells score above 0, and closed ones do not.
    __device__ void start_gap() {
        const int first = matrix_.in.open + matrix_.in.extend;
        const auto origin = [&](int skipped) { return value_ + first + std::int64_t{skipped} * matrix_.in.extend; };
        const int inside = row_ - 1 - top_;
        const int skipped = first_of([&](int k) {
            return k >= inside || h(row_ - 1 - k, column_) == 0 || h(row_ - 1 - k, column_) == origin(k);
        });
        const bool goes_up = skipped < inside ? h(row_ - 1 - skipped, column_) != 0
                                              : gap_of(matrix_.store->above[column_ - left_]) == origin(inside) - first;
        gap_ = goes_up ? query_only_code : target_only_code;
        take(gap_, 1, value_);
        value_ += first;
    }

    /// Up to the first cell that the gap can start from, or to the end of the block.
    __device__ void continue_gap() {
        const auto back = static_cast<int>(own_lane());
        const int row = gap_ == query_only_code ? row_ - back : row_;
        const int column = gap_ == query_only_code ? column_ : column_ - back;
        const int origin = value_ + back * matrix_.in.extend;
        const int count = leading(row > top_ && column > left_ && h(row, column) != origin);
        take(gap_, count, origin - matrix_.in.open);
        value_ += count * matrix_.in.extend;
        gap_ = count < warp_lanes && row_ > top_ && column_ > left_ ? pair_code : gap_;
    }

    block_matrix& matrix_;
    std::uint32_t* path_;
    // Here rows and columns count from 1, in the whole matrix.
    int row_;
    int column_;
    int value_;  ///< the current cell's H; inside a gap, the H that it must have for the gap to start there
    column_code gap_ = pair_code;
    unsigned columns_ = 0;
    int top_ = 0;  ///< rows above the current block, and columns before it
    int left_ = 0;
    const std::uint32_t* left_edge_ = nullptr;
};

}  // namespace swsearch::cuda
