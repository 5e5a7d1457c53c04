// The Smith-Waterman kernel. Query rows stay in registers and the targets stream past them.
//
//                  step s - 2     step s - 1      step s        each step is four target letters
//     lane 0                                    [ rows 0..R-1 ]     ◀── from the tile above, by way of lane 31
//     lane 1                    [ rows R..2R-1 ]
//     lane 2     [ rows 2R..   ]                                    a lane's last row goes to the next by shuffle
//       ⋮
//     lane 31                                                       ──▶ the edge buffer, for the tile below
//
// The halves of a register hold either two queries against one target, or one query against two targets. A half of a
// lane belongs to one query; where the next query starts, what comes from the lane above is masked out.
//
// The kernel keeps G = H - open in place of H, and the profile holds score + open to make up for it:
//     H = max(0, G[diagonal] + profile, E, F)     G = H - open     E = max(E - extend, G)     F = max(F - extend, G)
// The best H always ends in a pair, so only the first sum counts towards the score.
//
// A lane that reaches the end of a target reports its best score and clears its rows, so an overflow goes no further.
// The other warps keep the ALUs busy during that branch.
#pragma once

#include "align_kernels/cuda/cells.cuh"
#include "align_kernels/cuda/sweep_arguments.hpp"

namespace swsearch::cuda {

inline constexpr unsigned all_lanes = 0xffffffff;

__device__ inline reg blend(reg mask, reg where_set, reg where_clear) {
    return (where_set & mask) | (where_clear & ~mask);
}

__device__ inline reg& part(uint4& vector, int index) {
    return index == 0 ? vector.x : index == 1 ? vector.y : index == 2 ? vector.z : vector.w;
}

/// A tile's scores in shared memory, as [target code][vector][lane], so that 16-byte loads never conflict whatever
/// letters the lanes hold. With one target a word is a row's two queries; with two it is two rows of the one query.
template <class cells, int targets, int rows>
class tile_profile {
public:
    static constexpr int vector_rows = 4 * targets;
    static constexpr int vector_pitch = warp_lanes * sizeof(uint4);
    static constexpr unsigned code_pitch = rows / vector_rows * vector_pitch;

    /// Builds the profile. The whole block must call this.
    __device__ tile_profile(const sweep_arguments& in, reg* shared) {
        const std::uint8_t* codes = in.rows + std::size_t{blockIdx.x} * 2 * warp_lanes * rows;
        for (unsigned word = threadIdx.x; word < code_pitch / 4; word += block_warps * warp_lanes) {
            const unsigned row =
                word / 4 % warp_lanes * rows + word / (4 * warp_lanes) * vector_rows + word % 4 * targets;
            const std::int32_t* low = in.table + codes[row];
            const std::int32_t* high = in.table + codes[targets == 2 ? row + 1 : row + warp_lanes * rows];
            for (std::size_t code = 0; code <= in.end_code; ++code) {
                const reg low_cells = cells::encode(low[code * table_pitch]);
                shared[code * (code_pitch / 4) + word] =
                    cells::halves == 1 ? low_cells : blend(0xffff, low_cells, cells::encode(high[code * table_pitch]));
            }
        }
        __syncthreads();
        lane_base_ = static_cast<unsigned>(__cvta_generic_to_shared(shared)) + threadIdx.x % warp_lanes * 16;
        // Keeps the address in a register, where ptxas would compute it again in every step.
        asm volatile("" : "+r"(lane_base_)::"memory");
    }

    /// The scores of one column, to be asked for row by row.
    class column {
    public:
        __device__ reg score(int row) {
            if (row % vector_rows == 0) {
                for (int t = 0; t < targets; ++t) {
                    asm("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                        : "=r"(loaded_[t].x), "=r"(loaded_[t].y), "=r"(loaded_[t].z), "=r"(loaded_[t].w)
                        : "r"(address_[t] + row / vector_rows * vector_pitch));
                }
            }
            const int word = row % vector_rows / targets;
            return targets == 1 ? part(loaded_[0], word)
                                : __byte_perm(part(loaded_[0], word), part(loaded_[targets - 1], word),
                                              row % 2 == 0 ? 0x5410 : 0x7632);
        }

    private:
        friend tile_profile;
        std::array<unsigned, targets> address_;
        std::array<uint4, targets> loaded_;
    };

    [[nodiscard]] __device__ column open(const std::array<reg, targets>& words, int index) const {
        // A dot product picks the byte and scales it in one instruction, off the busy ALU pipe.
        const unsigned factor = code_pitch << (16 * (index % 2));
        column scores;
        for (int t = 0; t < targets; ++t) {
            scores.address_[t] =
                index < 2 ? __dp2a_lo(factor, words[t], lane_base_) : __dp2a_hi(factor, words[t], lane_base_);
        }
        return scores;
    }

private:
    unsigned lane_base_;
};

/// What a lane keeps from step to step.
template <class cells, int targets, int rows>
struct lane_state {
    using profile = tile_profile<cells, targets, rows>;

    std::array<reg, rows> g;
    std::array<reg, rows> e;
    reg corner;  ///< G of the row above the first, in the column before
    reg best;
    /// G and F of the last row, for two columns each. Lane 31 swaps its own for those of the tile above.
    std::array<uint4, 2> border;

    /// Sets H to zero in the halves whose bits are set.
    __device__ void clear(reg halves, reg open) {
        for (int row = 0; row < rows; ++row) {
            g[row] = blend(halves, open, g[row]);
            e[row] &= ~halves;
        }
        corner = blend(halves, open, corner);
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
            reg& border_g = part(border[c / 2], c % 2 * 2);
            reg& border_f = part(border[c / 2], c % 2 * 2 + 1);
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

/// Block (x, y) runs tile x over the y-th group of tracks. The tile above must have finished.
template <class cells, int targets, int rows>
__device__ void sweep_tile(const sweep_arguments& in, void* shared) {
    const tile_profile<cells, targets, rows> scores(in, static_cast<reg*>(shared));
    const unsigned lane = threadIdx.x % warp_lanes;
    // The shuffle shows the compiler that the warp stays together, which spares the loop a test for divergence.
    const track path = in.tracks[blockIdx.y * block_warps + __shfl_sync(all_lanes, threadIdx.x / warp_lanes, 0)];
    if (path.steps == 0) {
        return;
    }
    const tile& here = in.tiles[blockIdx.x];
    const lane_owner owner = here.lanes[lane];
    int lane_above = static_cast<int>(lane) + warp_lanes - 1;
    asm volatile("" : "+r"(lane_above));

    // Lane 31 stores each step 31 steps after lane 0 has used it, so one buffer serves both the way in and out.
    const bool links_tiles = lane == warp_lanes - 1 && here.edge >= 0;
    uint4* edge = static_cast<uint4*>(in.edges) + 2 * (std::int64_t{here.edge} * in.steps + path.first_step - lane);
    constexpr int edge_lead = 2 * warp_lanes;
    lane_state<cells, targets, rows> state{};
    state.clear(~reg{0}, in.open);
    state.border[0] = state.border[1] = {in.open, 0, in.open, 0};
    if (links_tiles) {
        state.border = {edge[edge_lead - 2], edge[edge_lead - 1]};
    }

    const reg* word = in.words + (path.first_step - lane);
    std::array<reg, targets> next_words;
    std::array<unsigned, cells::halves> score_index;
    for (int half = 0; half < cells::halves; ++half) {
        next_words[half % targets] = word[std::size_t{in.steps} * (half % targets)];
        score_index[half] = path.first_target[half % targets] * in.queries + owner.query[half];
    }

#pragma unroll 1
    for (unsigned left = path.steps + warp_lanes - 1; left > 0; --left, edge += 2) {
        const std::array<reg, targets> words = next_words;
        ++word;
        for (int t = 0; t < targets; ++t) {
            next_words[t] = __ldg(word + std::size_t{in.steps} * t);
        }
        state.step(in, scores, words, owner.continues, lane_above);

        if (links_tiles) {
            edge[0] = state.border[0];
            edge[1] = state.border[1];
            state.border = {edge[edge_lead], edge[edge_lead + 1]};
        }
        const auto ends_in = [&](int half) { return words[half % targets] >= in.end_code << 24; };
        if (ends_in(0) || ends_in(1)) {
            for (int half = 0; half < cells::halves; ++half) {
                if (ends_in(half)) {
                    atomicMax(in.scores + score_index[half], cells::decode(state.best, half));
                    score_index[half] += in.queries;
                }
            }
            state.clear((ends_in(0) ? 0x0000ffff : 0) | (ends_in(1) ? 0xffff0000 : 0), in.open);
        }
    }
}

/// A gap cost other than 0 is compiled in.
template <class cells, int targets, int rows, int first_gap = 0, int next_gap = 0>
__global__ void __launch_bounds__(block_warps* warp_lanes, 1) sweep([[maybe_unused]] sweep_arguments in) {
    if constexpr (cells::compiled) {
        extern __shared__ uint4 shared[];  // NOLINT(modernize-avoid-c-arrays): CUDA's syntax
        in.open = first_gap == 0 ? in.open : cells::encode(-first_gap);
        in.extend = next_gap == 0 ? in.extend : cells::encode(-next_gap);
        sweep_tile<cells, targets, rows>(in, shared);
    }
}

}  // namespace swsearch::cuda
