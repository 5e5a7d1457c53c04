// Gotoh's recurrence for one lane of the sweep kernel.
//
// It keeps G = H - open in place of H, and the profile holds score + open to make up for it:
//     H = max(0, G[diagonal] + profile, E, F)     G = H - open     E = max(E - extend, G)     F = max(F - extend, G)
// The best H always ends in a pair, so only the first sum counts towards the score.
#pragma once

#include "align_kernels/cuda/tile_profile.cuh"

namespace swsearch::cuda {

template <class cell_kind, int target_count, int row_count>
struct exact_lane {
    using cells = cell_kind;
    static constexpr int targets = target_count;
    static constexpr int rows = row_count;
    static constexpr int runs = 1;
    static constexpr int sample_distance = 0;
    using profile = tile_profile<cells, targets, rows>;

    /// What sweep_arguments calls open and extend.
    static constexpr std::array<int, 2> costs(gap_costs gaps) { return {gaps.open + gaps.extend, gaps.extend}; }

    std::array<reg, rows> g;
    std::array<reg, rows> e;
    reg corner;  ///< G of the row above the first, in the column before
    reg best;
    /// G and F of the last row, for two columns each. Lane 31 swaps its own for those of the tile above.
    std::array<uint4, 2> border;

    /// All must be zero before this.
    __device__ void begin(const sweep_arguments& in) {
        restart(in, ~reg{0});
        border[0] = border[1] = {in.open, 0, in.open, 0};
    }

    /// Sets H to zero in the halves whose bits are set, so that an overflow goes no further than its target.
    __device__ void restart(const sweep_arguments& in, reg halves) {
        for (int row = 0; row < rows; ++row) {
            g[row] = blend(halves, in.open, g[row]);
            e[row] &= ~halves;
        }
        corner = blend(halves, in.open, corner);
        best &= ~halves;
    }

    /// Computes four columns.
    __device__ void step(const sweep_arguments& in, const profile& scores, const std::array<reg, targets>& words,
                         reg continues, int lane_above) {
        std::array<typename profile::column, step_columns> column;
        std::array<reg, step_columns> f;
        std::array<reg, step_columns> matched;
        std::array<reg, step_columns> held;
        // Antidiagonal by antidiagonal, which gives the scheduler four independent chains.
#pragma unroll
        for (int turn = 0; turn < (rows + step_columns - 1) * step_columns; ++turn) {
            const int c = turn % step_columns;
            const int row = turn / step_columns - c;
            if (row < 0 || row >= rows) {
                continue;
            }
            reg& border_g = word_of(border[c / 2], c % 2 * 2);
            reg& border_f = word_of(border[c / 2], c % 2 * 2 + 1);
            if (row == 0) {
                column[c] = scores.open(words, c);
                matched[c] = cells::match(corner, column[c].score(0));
                corner = blend(continues, __shfl_sync(all_lanes, border_g, lane_above), in.open);
                f[c] = continues & __shfl_sync(all_lanes, border_f, lane_above);
            }
            const reg sum = matched[c];
            const reg h = cells::cell(e[row], f[c], sum);
            if (row + 1 < rows) {
                matched[c] = cells::match(g[row], column[c].score(row + 1));
            }
            g[row] = cells::add(h, in.open);
            e[row] = cells::gap(e[row], in.extend, g[row]);
            f[c] = cells::gap(f[c], in.extend, g[row]);
            if (row % 2 == 0) {
                held[c] = sum;
            } else {
                best = cells::best(best, sum, held[c]);
            }
            if (row == rows - 1) {
                border_g = g[row];
                border_f = f[c];
            }
        }
    }
};

}  // namespace swsearch::cuda
