// The recurrence of bound.hpp for one lane of the sweep kernel: two DPX operations for two cells.
#pragma once

#include "align_kernels/cuda/tile_profile.cuh"

namespace swsearch::cuda {

/// The samples are the even columns of every `distance`-th row, which is an odd one. A step's last column is sampled
/// in the next step, and that of a target's last step is padding.
template <class cell_kind, int target_count, int row_count, int distance>
struct bound_lane {
    using cells = cell_kind;
    static constexpr int targets = target_count;
    static constexpr int rows = row_count;
    static constexpr int sample_distance = distance;
    static_assert(distance % 2 == 0 && rows % distance == 0);
    using profile = tile_profile<cells, targets, rows>;

    /// What sweep_arguments calls open and extend.
    static constexpr std::array<int, 2> costs(gap_costs gaps) { return {gaps.open, 2 * gaps.extend}; }

    std::array<reg, rows> h;
    std::array<reg, rows> x;
    reg corner;  ///< H of the row above the first, in the column before
    reg best;
    /// H and X of the last row, for two columns each. Lane 31 swaps its own for those of the tile above.
    std::array<uint4, 2> border;

    /// All must be zero before this.
    __device__ void begin(const sweep_arguments& /*in*/) {}

    /// The targets of the halves whose bits are set have ended. What a low score leaves behind is too little to matter.
    __device__ void restart(const sweep_arguments& in, reg halves) {
        if (cells::best(best & halves, in.low_score, in.low_score) != in.low_score) {
            reg kept = ~halves;
            // Hides the value, or the compiler would trade this rare branch for a selection in every register.
            asm volatile("" : "+r"(kept));
            for (int row = 0; row < rows; ++row) {
                h[row] &= kept;
                x[row] &= kept;
            }
            corner &= kept;
        }
        best &= ~halves;
    }

    /// Computes four columns.
    __device__ void step(const sweep_arguments& in, const profile& scores, const std::array<reg, targets>& words,
                         reg continues, int lane_above) {
        std::array<typename profile::column, step_columns> column;
        std::array<reg, step_columns> x_above;
        std::array<reg, step_columns> matched;
        reg held = 0;
        bool holds = false;
        // Antidiagonal by antidiagonal, which gives the scheduler four independent chains.
#pragma unroll
        for (int turn = 0; turn < (rows + step_columns - 1) * step_columns; ++turn) {
            const int c = turn % step_columns;
            const int row = turn / step_columns - c;
            if (row < 0 || row >= rows) {
                continue;
            }
            reg& border_h = word_of(border[c / 2], c % 2 * 2);
            reg& border_x = word_of(border[c / 2], c % 2 * 2 + 1);
            if (row == 0) {
                column[c] = scores.open(words, c);
                matched[c] = cells::match(corner, column[c].score(0));
                corner = continues & __shfl_sync(all_lanes, border_h, lane_above);
                x_above[c] = continues & __shfl_sync(all_lanes, border_x, lane_above);
            }
            const reg sum = matched[c];
            if (row + 1 < rows) {
                matched[c] = cells::match(h[row], column[c].score(row + 1));
            }
            const reg w = cells::best(x[row], x_above[c], sum);
            h[row] = cells::close(w, in.open, sum);
            x[row] = x_above[c] = (row + c) % 2 == 1 ? cells::add(w, in.extend) : w;
            if (row % distance == distance - 1 && c % 2 == 0) {
                best = holds ? cells::best(best, w, held) : best;
                held = w;
                holds = !holds;
            }
            if (row == rows - 1) {
                border_h = h[row];
                border_x = x[row];
            }
        }
    }
};

}  // namespace swsearch::cuda
