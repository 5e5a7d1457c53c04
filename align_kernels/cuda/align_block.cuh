// One block of a pair's matrix, computed by a warp from the edges that enter it. A lane holds some rows and takes one
// target letter in each step, one step behind the lane above. Cells have 32 bits, and what is stored has 16.
#pragma once

#include <array>

#include "align_kernels/cuda/align_arguments.hpp"
#include "align_kernels/cuda/cells.cuh"

namespace swsearch::cuda {

enum class block_rule : std::uint8_t {
    open,
    masked,  ///< the cells of the block's mask are closed
    capped,  ///< all are open, no score rises above the cap, and the cells that score 0 join the mask
};

/// H, and the score of the gap that leaves the cell. A gap's score below 0 is as good as 0.
__device__ inline std::uint32_t edge_of(int h, int gap) {
    return h + std::max(gap, 0) * 0x10000;
}
__device__ inline int h_of(std::uint32_t edge) {
    return static_cast<int>(edge % 0x10000);
}
__device__ inline int gap_of(std::uint32_t edge) {
    return static_cast<int>(edge / 0x10000);
}
__device__ inline unsigned own_lane() {
    return threadIdx.x % warp_lanes;
}

__device__ inline unsigned lanes_where(bool holds) {
    return __ballot_sync(all_lanes, holds ? 1 : 0);
}

struct block_sweep {
    warp_store* store;
    const std::uint32_t* left;  ///< the edge that enters, as [row of a lane][lane]; null for zeros
    std::uint32_t* right;       ///< the edge that leaves; may be null
    std::uint64_t* mask;        ///< [step / 4][lane], with 16 bits for a step's rows
    uint2* traced;              ///< if set, it gets every H, as [step][row of a lane / 4][lane]
    unsigned columns;
    unsigned lanes;
    int open;
    int extend;
    int cap;
    bool right_is_new;
};

/// A lane's part of the outcome.
struct swept_lane {
    int best;
    unsigned best_column;  ///< the first that has it
    bool right_changed;
};

/// The strip's scores follow the store, as [target code][row of a lane / 4][lane] with a byte for each row.
__device__ inline std::uint32_t* strip_scores(warp_store* store) {
    return reinterpret_cast<std::uint32_t*>(store + 1);
}

/// A lane's rows in the latest column.
template <int rows>
struct lane_column {
    std::array<int, rows> h;
    std::array<int, rows> e;

    __device__ __forceinline__ explicit lane_column(const std::uint32_t* left) {
        for (int row = 0; row < rows; ++row) {
            const std::uint32_t edge = left == nullptr ? 0 : left[row * warp_lanes + own_lane()];
            h[row] = h_of(edge);
            e[row] = gap_of(edge);
        }
    }

    /// Computes the next column, and returns its highest H. `closed` has a bit for each row; under the cap it gets
    /// those that score 0.
    template <block_rule rule>
    __device__ __forceinline__ int advance(const block_sweep& in, const std::uint32_t* scores, int diagonal, int& f,
                                           unsigned& closed) {
        const int opening = -in.open - in.extend;
        int highest = 0;
        for (int row = 0; row < rows; ++row) {
            int matched = __dp4a(static_cast<int>(scores[row / 4 * warp_lanes]), 1 << (8 * (row % 4)), diagonal);
            matched = rule == block_rule::capped ? std::min(matched, in.cap) : matched;
            diagonal = h[row];
            h[row] = __vimax3_s32_relu(e[row], f, matched);
            e[row] = __viaddmax_s32(e[row], -in.extend, h[row] + opening);
            f = __viaddmax_s32(f, -in.extend, h[row] + opening);
            if (rule == block_rule::masked && (closed & 1U << row) != 0) {
                h[row] = e[row] = f = 0;
            }
            closed |= rule == block_rule::capped && h[row] == 0 ? 1U << row : 0;
            highest = row % 2 == 0 ? highest : __vimax3_s32(highest, h[row], h[row - row % 2]);
        }
        return highest;
    }

    __device__ __forceinline__ void store_for_trace(uint2* traced, unsigned step) const {
        for (int row = 0; row < rows; row += 4) {
            traced[(step * (rows / 4) + row / 4) * warp_lanes + own_lane()] = {
                edge_of(h[row], 0) + h[row + 1] * 0x10000U, edge_of(h[row + 2], 0) + h[row + 3] * 0x10000U};
        }
    }

    /// Returns whether the edge has changed.
    __device__ __forceinline__ bool store_edge(std::uint32_t* right, bool is_new) const {
        bool has_changed = is_new;
        for (int row = 0; row < rows; ++row) {
            std::uint32_t& edge = right[row * warp_lanes + own_lane()];
            const std::uint32_t fresh = edge_of(h[row], e[row]);
            has_changed = has_changed || edge != fresh;
            edge = fresh;
        }
        return has_changed;
    }
};

template <int rows, block_rule rule>
__device__ __noinline__ swept_lane sweep_block(const block_sweep in) {
    const unsigned lane = own_lane();
    __builtin_assume(__isShared(in.store));
    lane_column<rows> cells(in.left);
    const unsigned columns = lane < in.lanes ? in.columns : 0;
    swept_lane found{};
    int corner = h_of(in.store->above[0]);
    int f = 0;
    std::uint64_t mask = 0;
    std::uint64_t next_mask = rule == block_rule::masked ? in.mask[lane] : 0;
    // Columns before the block's first wrap round to large numbers.
    unsigned column = 0U - lane;
#pragma unroll 1
    for (unsigned step = 0; step + 1 < in.columns + in.lanes; ++step, ++column) {
        if (rule == block_rule::masked) {
            mask = step % 4 == 0 ? next_mask : mask >> 16U;
            next_mask = step % 4 == 0 ? in.mask[(step / 4 + 1) * warp_lanes + lane] : next_mask;
        }
        const int diagonal = corner;
        corner = __shfl_up_sync(all_lanes, cells.h.back(), 1);
        const int f_above = __shfl_up_sync(all_lanes, f, 1);
        if (column >= columns) {
            continue;
        }
        const std::uint32_t above = in.store->above[column + 1];
        corner = lane == 0 ? h_of(above) : corner;
        f = lane == 0 ? gap_of(above) : f_above;
        const std::uint32_t* scores = strip_scores(in.store) + in.store->codes[column] * 4 * warp_lanes + lane;
        auto closed = static_cast<unsigned>(mask);
        const int highest = cells.template advance<rule>(in, scores, diagonal, f, closed);
        found.best_column = highest > found.best ? column : found.best_column;
        found.best = std::max(found.best, highest);
        if (rule == block_rule::capped) {
            atomicOr(reinterpret_cast<unsigned long long*>(in.mask + step / 4 * warp_lanes + lane),
                     std::uint64_t{closed} << 16 * (step % 4));
        }
        if (lane == warp_lanes - 1) {
            in.store->below[column] = edge_of(cells.h.back(), f);
        }
        if (in.traced != nullptr) {
            cells.store_for_trace(in.traced, step);
        }
    }
    found.right_changed = in.right != nullptr && cells.store_edge(in.right, in.right_is_new);
    return found;
}

template <int rows>
__device__ swept_lane sweep_block(const block_sweep& in, block_rule rule) {
    return rule == block_rule::open     ? sweep_block<rows, block_rule::open>(in)
           : rule == block_rule::masked ? sweep_block<rows, block_rule::masked>(in)
                                        : sweep_block<rows, block_rule::capped>(in);
}

__device__ inline swept_lane sweep_block(const block_sweep& in, block_rule rule, unsigned lane_rows) {
    return lane_rows == 4    ? sweep_block<4>(in, rule)
           : lane_rows == 8  ? sweep_block<8>(in, rule)
           : lane_rows == 12 ? sweep_block<12>(in, rule)
                             : sweep_block<most_lane_rows>(in, rule);
}

}  // namespace swsearch::cuda
