// The kernel for a grid of pairs. Query rows stay in registers and the targets stream past them.
//
//                  step s - 2     step s - 1      step s        each step is four target letters
//     lane 0                                    [ rows 0..R-1 ]     ◀── from the tile above, by way of lane 31
//     lane 1                    [ rows R..2R-1 ]
//     lane 2     [ rows 2R..   ]                                    a lane's last row goes to the next by shuffle
//       ⋮
//     lane 31                                                       ──▶ the edge buffer, for the tile below
//
// The halves of a register hold two queries against one target, one query against two targets, or two runs of a
// folded query. A half of a lane belongs to one query; where the next query starts, what comes from the lane above is
// masked out. Queries that fill only a half or a quarter of the lanes can be there two or four times, for as many
// tracks.
//
// A lane that reaches the end of a target reports its best score and restarts. The other warps keep the ALUs busy
// during that branch. What a lane computes is in exact_lane.cuh or bound_lane.cuh.
#pragma once

#include "align_kernels/cuda/tile_profile.cuh"

namespace swsearch::cuda {

__device__ inline reg bits_of_halves(bool low, bool high) {
    return (low ? 0x0000ffff : 0) | (high ? 0xffff0000 : 0);
}

__device__ inline void report_if_high(const sweep_arguments& in, high_look look) {
    if (look.value < std::max(1, in.looks.thresholds[look.score_index % in.queries])) {
        return;
    }
    if (const std::uint32_t place = atomicAdd(in.looks.count, 1); place < in.looks.capacity) {
        in.looks.high[place] = look;
    } else if (look.score_index < in.looks.pairs) {
        atomicMax(in.scores + look.score_index, look.value);
    }
}

/// Block (x, y) runs tile x over the y-th group of tracks. The tile above must have finished.
template <class lane_state>
__device__ void sweep_tile(const sweep_arguments& in, void* shared) {
    using cells = lane_state::cells;
    constexpr int targets = lane_state::targets;
    const typename lane_state::profile scores(in, static_cast<reg*>(shared));
    const unsigned lane = threadIdx.x % warp_lanes;
    // The shuffle shows the compiler that the warp stays together, which spares the loop a test for divergence.
    const track* const paths =
        in.tracks +
        (blockIdx.y * block_warps(lane_state::rows) + __shfl_sync(all_lanes, threadIdx.x / warp_lanes, 0)) * in.copies;
    const unsigned steps = paths->steps;
    if (steps == 0) {
        return;
    }
    const unsigned copy_lanes = warp_lanes / in.copies;
    const track path = paths[lane / copy_lanes];
    const tile& here = in.tiles[blockIdx.x];
    const lane_owner owner = here.lanes[lane];
    int lane_above = static_cast<int>(lane) + warp_lanes - 1;
    asm volatile("" : "+r"(lane_above));

    // Lane 31 stores each step 31 steps after lane 0 has used it, so one buffer serves both the way in and out.
    const bool links_tiles = lane == warp_lanes - 1 && here.edge >= 0;
    uint4* edge = static_cast<uint4*>(in.edges) + 2 * (std::int64_t{here.edge} * in.steps + path.first_step - lane);
    constexpr int edge_lead = 2 * warp_lanes;
    lane_state state{};
    state.begin(in);
    if (links_tiles) {
        state.border = {edge[edge_lead - 2], edge[edge_lead - 1]};
    }

    const reg* word = in.words + (path.first_step - lane % copy_lanes);
    std::array<reg, targets> next_words;
    std::array<unsigned, cells::halves> score_index;
    for (int half = 0; half < cells::halves; ++half) {
        next_words[half % targets] = word[std::size_t{in.steps} * (half % targets)];
        score_index[half] = path.first_target[half % targets] * in.queries + owner.query[half];
    }

    const auto take_step = [&] {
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
            state.restart(in, bits_of_halves(ends_in(0), ends_in(1)));
        }
    };

    // A folded query leaves no register for it.
    constexpr bool looks = lane_state::sample_distance > 0 && lane_state::runs == 1;
    for (unsigned left = steps + copy_lanes - 1;;) {
        const unsigned until_look = looks ? std::min(left, in.looks.steps) : left;
#pragma unroll 1
        for (unsigned run = until_look; run > 0; --run, edge += 2) {
            take_step();
        }
        left -= until_look;
        if (left == 0) {
            return;
        }
        for (int half = 0; half < cells::halves; ++half) {
            report_if_high(in, {score_index[half], cells::decode(state.best, half),
                                static_cast<std::uint32_t>(word - in.words) + in.steps * (half % targets)});
        }
        state.best = 0;
    }
}

/// Makes the gap costs constants, which frees their registers. If `extend` is 0, they stay those of the arguments.
template <class lane_state, int open, int extend>
__device__ __forceinline__ void compile_in_gap_costs([[maybe_unused]] sweep_arguments& in) {
    if constexpr (extend != 0) {
        constexpr std::array<int, 2> costs = lane_state::costs({.open = open, .extend = extend});
        in.open = lane_state::cells::encode(-costs[0]);
        in.extend = lane_state::cells::encode(-costs[1]);
    }
}

template <class lane_state, int open, int extend>
__global__ void __launch_bounds__(block_warps(lane_state::rows) * warp_lanes, 1)
    sweep([[maybe_unused]] sweep_arguments in) {
    if constexpr (lane_state::cells::compiled) {
        extern __shared__ uint4 shared[];  // NOLINT(modernize-avoid-c-arrays): CUDA's syntax
        compile_in_gap_costs<lane_state, open, extend>(in);
        sweep_tile<lane_state>(in, shared);
    }
}

}  // namespace swsearch::cuda
