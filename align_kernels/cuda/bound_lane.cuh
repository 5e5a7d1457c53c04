// The recurrence of bound.hpp for one lane of the sweep kernel: two DPX operations for two cells.
#pragma once

#include "align_kernels/cuda/tile_profile.cuh"

namespace swsearch::cuda {

/// The samples are the even columns of every `distance`-th row, which is an odd one. A step's last column is sampled
/// in the next step, and that of a target's last step is padding.
///
/// With two runs the query is folded: the low halves hold a lane's first `rows` rows, and the high halves the next.
template <class cell_kind, int target_count, int row_count, int distance, int run_count = 1>
struct bound_lane {
    using cells = cell_kind;
    static constexpr int targets = target_count;
    static constexpr int rows = row_count;
    static constexpr int runs = run_count;
    static constexpr int sample_distance = distance;
    static_assert(distance % 2 == 0 && rows % distance == 0);
    using profile = tile_profile<cells, targets, rows, runs>;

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
        reg last_w = x[rows - 1];  // the two are equal in an even cell
        // Antidiagonal by antidiagonal, which gives the scheduler four independent chains. But a second run needs all
        // of the column before.
        constexpr int lag = runs == 1 ? 1 : rows;
#pragma unroll
        for (int turn = 0; turn < (rows + (step_columns - 1) * lag) * step_columns; ++turn) {
            const int c = turn % step_columns;
            const int row = turn / step_columns - c * lag;
            if (row < 0 || row >= rows) {
                continue;
            }
            reg& border_h = word_of(border[c / 2], c % 2 * 2);
            reg& border_x = word_of(border[c / 2], c % 2 * 2 + 1);
            if (row == 0) {
                column[c] = scores.open(words, c);
                matched[c] = cells::match(runs == 1 ? corner : corner + (h[rows - 1] << 16), column[c].score(0));
                corner = take_from_above<low_half>(border_h, continues, lane_above);
                x_above[c] = take_from_above<both_halves>(border_x, continues, lane_above);
                if constexpr (runs == 2) {
                    const reg whole_run = (in.extend & 0xffff0000) * (rows / 2);
                    x_above[c] =
                        cells::add(cells::close(x_above[c], whole_run, last_w << 16), scores.bonus(words[0], c));
                }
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
                last_w = w;
            }
        }
    }

private:
    // Selectors of __byte_perm: where the high half of its first operand goes. The second is zero.
    static constexpr reg low_half = 0x4432;
    static constexpr reg both_halves = 0x3232;
    static constexpr reg no_half = 0x4444;

    /// Each half goes on in the same half of the next lane, unless it is folded: then only the second run does.
    template <reg folded_place>
    static __device__ reg take_from_above(reg last_row, reg continues, int lane_above) {
        const reg above = __shfl_sync(all_lanes, last_row, lane_above);
        return runs == 1 ? continues & above : __byte_perm(above, 0, continues == 0 ? no_half : folded_place);
    }
};

}  // namespace swsearch::cuda
