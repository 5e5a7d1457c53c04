// The kernel for the blocks of seeds.hpp. It sweeps as in sweep.cuh, with exact scores. A warp has one piece of the
// columns, and each half of its registers a band of the rows. One launch takes one tile of every band:
//
//                   piece 0    piece 1    piece 2
//     band 0, low   [ tile ]   [ tile ]   [ tile ]   ─▶ edges, for the band's next tile in the next launch
//     band 1, high  [ tile ]   [ tile ]   [ tile ]
//
// Every lane starts with raised scores, one step further left than the lane above, so a block's border is a staircase.
// Every few steps the warp reports the lanes that have reached the floor, and lowers their scores to just below it. So
// no score overflows, and a strong alignment leaves only a short wake of seeds.
#include "align_kernels/cuda/exact_lane.cuh"
#include "align_kernels/cuda/seed_arguments.hpp"
#include "align_kernels/cuda/variants.cuh"

namespace swsearch::cuda {
namespace {

/// Gives every G and every gap's score of the lane what change(value, is_gap) makes of it.
template <class lane_state, class function>
__device__ void change_all(lane_state& state, function change) {
    for (int row = 0; row < lane_state::rows; ++row) {
        state.g[row] = change(state.g[row], false);
        state.e[row] = change(state.e[row], true);
    }
    state.corner = change(state.corner, false);
    for (uint4& two : state.border) {
        two = {change(two.x, false), change(two.y, true), change(two.z, false), change(two.w, true)};
    }
}

template <class lane_state>
__device__ void report_high_lanes(const seed_arguments& in, const lane_state& state, unsigned next_word) {
    const unsigned lane = threadIdx.x % warp_lanes;
    const bool counts = (in.level * warp_lanes + lane + 1) * lane_state::rows > in.warm_up;
    for (unsigned half = 0; half < 2; ++half) {
        const bool is_high = counts && lane_state::cells::decode(state.best, static_cast<int>(half)) >= in.floor;
        if (const unsigned lanes = __ballot_sync(all_lanes, is_high ? 1 : 0); lanes != 0 && lane == 0) {
            if (const std::uint32_t place = atomicAdd(in.count, 1); place < in.capacity) {
                in.looks[place] = {2 * (in.level * gridDim.x + blockIdx.x) + half, next_word, lanes};
            }
        }
    }
}

template <class lane_state>
__device__ void sweep_for_seeds(const seed_arguments& in, void* shared) {
    using cells = lane_state::cells;
    const typename lane_state::profile scores(in.sweep, static_cast<reg*>(shared));
    const unsigned lane = threadIdx.x % warp_lanes;
    constexpr unsigned warps = block_warps(lane_state::rows);
    const unsigned piece = blockIdx.y * warps + __shfl_sync(all_lanes, threadIdx.x / warp_lanes, 0);
    const unsigned first_word = in.first_words[piece];
    int lane_above = static_cast<int>(lane) + warp_lanes - 1;
    asm volatile("" : "+r"(lane_above));

    const reg raised_g = cells::encode(in.floor - 1 - in.first_gap);
    const reg raised_gap = cells::encode(in.floor - 1);
    lane_state state{};
    change_all(state, [&](reg /*value*/, bool is_gap) { return is_gap ? raised_gap : raised_g; });
    // Lane 31 stores each step 31 steps after lane 0 has used it, so one buffer serves both the way in and out.
    const bool links_tiles = lane == warp_lanes - 1;
    constexpr int edge_lead = 2 * warp_lanes;
    uint4* edge = static_cast<uint4*>(in.sweep.edges) +
                  2 * (std::size_t{blockIdx.x} * gridDim.y * warps + piece) * seed_edge_steps(in.sweep.steps);
    if (in.level == 0) {
        for (unsigned half_step = lane; half_step < 2 * (seed_skew + in.sweep.steps); half_step += warp_lanes) {
            edge[half_step] = state.border[0];
        }
        __syncwarp();
    }
    if (links_tiles) {
        state.border = {edge[edge_lead - 2], edge[edge_lead - 1]};
    }

    const reg* word = in.sweep.words + (first_word - lane);
    reg next_word = *word;
    for (unsigned done = 0; done < in.sweep.steps + seed_skew;) {
#pragma unroll 1
        for (unsigned run = steps_between_seed_looks; run > 0; --run, edge += 2) {
            const reg letters = next_word;
            next_word = __ldg(++word);
            state.step(in.sweep, scores, {letters}, all_lanes, lane_above);
            if (links_tiles) {
                edge[0] = state.border[0];
                edge[1] = state.border[1];
                state.border = {edge[edge_lead], edge[edge_lead + 1]};
            }
        }
        done += steps_between_seed_looks;
        if (__any_sync(all_lanes, cells::best(state.best, raised_gap, raised_gap) != raised_gap ? 1 : 0) != 0) {
            const bool counts =
                done > lane + in.warm_up / step_columns && done < lane + in.sweep.steps + steps_between_seed_looks;
            state.best = counts ? state.best : 0;
            report_high_lanes(in, state, first_word + done);
            change_all(state,
                       [&](reg value, bool is_gap) { return cells::lower(value, is_gap ? raised_gap : raised_g); });
        }
        state.best = 0;
    }
}

template <class lane_state, int open, int extend>
__global__ void __launch_bounds__(block_warps(lane_state::rows) * warp_lanes, 1)
    find_seeds([[maybe_unused]] seed_arguments in) {
    if constexpr (lane_state::cells::compiled) {
        extern __shared__ uint4 shared[];  // NOLINT(modernize-avoid-c-arrays): CUDA's syntax
        compile_in_gap_costs<lane_state, open, extend>(in.sweep);
        sweep_for_seeds<lane_state>(in, shared);
    }
}

template <class lane, int open = 0, int extend = 0>
sweep_variant seed_variant(gap_costs gaps) {
    return variant_of<lane>(reinterpret_cast<const void*>(find_seeds<lane, open, extend>), gaps);
}

}  // namespace

sweep_variant int16_seed_variant(gap_costs gaps) {
    using lane = exact_lane<int16_cells, 1, 32>;
    return gaps == dna_gaps ? seed_variant<lane, dna_gaps.open, dna_gaps.extend>(gaps) : seed_variant<lane>(gaps);
}

sweep_variant half_seed_variant(gap_costs gaps) {
    return seed_variant<exact_lane<half_cells, 1, 16>>(gaps);
}

}  // namespace swsearch::cuda
