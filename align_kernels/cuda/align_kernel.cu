// All alignments of a list of pairs, by the loop in alignment_rules.hpp. A *worker* takes one pair at a time. It is a
// single warp or, for a large pair, a team of all the warps of a thread block.
//
// A pair's matrix is cut into blocks, and the edges between them are kept. A block depends only on the wave before its
// own, so a team computes a wave at once:
//
//     0 1 2 3 4 5        . . . . . .      # is under the box of an alignment, and so is stale
//     1 2 3 4 5 6        . # # + . .      + becomes stale if an edge that enters it changes
//     2 3 4 5 6 7        . # # + + .
//
// The first warp traces the best alignment and closes its box, and then the stale blocks are computed again. As on the
// CPU (patchwork.hpp), the cells that score 0 under the cap are closed only once a best alignment has a break.
#include "align_kernels/cuda/align_trace.cuh"
#include "align_kernels/cuda/kernels.hpp"

namespace swsearch::cuda {
namespace {

enum team_orders : std::uint8_t { finish, compute_stale, apply_cap };

struct team {
    unsigned warps;
    unsigned own_warp;
    warp_store* leader;

    /// Waits for all the warps. Returns whether it holds for any.
    __device__ bool meet(bool holds = false) const {
        __syncwarp();
        return warps > 1 ? __syncthreads_or(holds ? 1 : 0) != 0 : holds;
    }
};

/// What the first warp does between two computations of the matrix.
class alignment_taker {
public:
    __device__ alignment_taker(block_matrix& matrix, unsigned pair) : matrix_(matrix), pair_(pair) {}

    __device__ team_orders take_best() {
        std::uint64_t best = 0;
        for (unsigned block = own_lane(); block < matrix_.blocks(); block += warp_lanes) {
            best = std::max(best, matrix_.state(block).best_end);
        }
        best = highest_in_warp<unsigned long long>(best);
        const auto score = static_cast<int>(best >> 48U);
        if (score < matrix_.pair.least_score) {
            return finish;
        }
        path_ = path_tracer(matrix_, best).run();
        if (score <= matrix_.pair.max_drop || !has_break()) {
            take({path_.box, 0, path_.columns, score});
            ++uncut_;
        } else if (is_capped_) {
            take_parts();
        } else {
            is_capped_ = true;
            return apply_cap;
        }
        if (is_declined_ && own_lane() == 0) {
            matrix_.in.declined[pair_] = 1;
        }
        return is_declined_ || uncut_ == matrix_.pair.most ? finish : compute_stale;
    }

    /// That of the latest alignment, before any cut.
    [[nodiscard]] __device__ cell_box box() const { return path_.box; }

private:
    struct part {
        cell_box box;
        unsigned first_column;
        unsigned end_column;
        int score;
    };

    /// A place between two columns, and the score up to there.
    struct path_point {
        unsigned column;
        unsigned in_query;
        unsigned in_target;
        int score;
    };

    /// Counted from the alignment's start.
    [[nodiscard]] __device__ std::uint32_t entry(unsigned column) const {
        return matrix_.array<std::uint32_t>(matrix_.layout.path)[path_.columns - 1 - column];
    }

    [[nodiscard]] __device__ bool has_break() const {
        int peak = 0;
        bool is_broken = false;
        for (unsigned first = 0; first < path_.columns; first += warp_lanes) {
            const auto score = static_cast<int>(entry(std::min(first + own_lane(), path_.columns - 1)) / 4);
            peak = std::max(__shfl_sync(all_lanes, peak, warp_lanes - 1), score);
            for (unsigned distance = 1; distance < warp_lanes; distance *= 2) {
                peak = std::max(peak, __shfl_up_sync(all_lanes, peak, distance));
            }
            is_broken = is_broken || peak - score > matrix_.pair.max_drop;
        }
        return lanes_where(is_broken) != 0;
    }

    /// As parts_of in alignment_rules.cpp.
    __device__ void take_parts() {
        const int max_drop = matrix_.pair.max_drop;
        for (path_point start{0, path_.box.query_begin, path_.box.target_begin, 0}; start.column < path_.columns;) {
            path_point here = start;
            path_point peak = start;
            do {
                const std::uint32_t next = entry(here.column);
                here = {here.column + 1, here.in_query + (next % 4 == target_only_code ? 0 : 1),
                        here.in_target + (next % 4 == query_only_code ? 0 : 1), static_cast<int>(next / 4)};
                peak = here.score > peak.score ? here : peak;
            } while (here.column < path_.columns && here.score > start.score && peak.score - here.score <= max_drop);
            if (peak.score - start.score > max_drop) {
                take({{start.in_query, peak.in_query, start.in_target, peak.in_target},
                      start.column,
                      peak.column,
                      peak.score - start.score});
            }
            start = here;
        }
    }

    /// A long alignment hides a corridor and not its box, which is left to the host.
    __device__ void take(part found) {
        const cell_box box = found.box;
        const unsigned length = std::min(box.query_end - box.query_begin, box.target_end - box.target_begin);
        is_declined_ =
            is_declined_ || ++taken_ > most_alignments || (length > matrix_.pair.longest_boxed && !is_last(found));
        if (found.score >= matrix_.pair.least_score && !is_declined_) {
            write(found);
        }
        matrix_.close(matrix_.pair.frame.hidden_of(box));
    }

    [[nodiscard]] __device__ bool is_last(part found) const {
        return found.end_column - found.first_column == path_.columns && uncut_ + 1 == matrix_.pair.most;
    }

    /// Writes the part's runs if there is a place for them, and returns how many they are.
    __device__ unsigned write_runs(part found, std::uint32_t* runs) const {
        unsigned count = 0;
        for (unsigned first = found.first_column; first < found.end_column; first += warp_lanes) {
            const unsigned column = first + own_lane();
            const bool starts_run = column < found.end_column &&
                                    (column == found.first_column || entry(column) % 4 != entry(column - 1) % 4);
            const unsigned starts = lanes_where(starts_run);
            if (starts_run && runs != nullptr) {
                runs[count + __popc(starts & ((1U << own_lane()) - 1))] =
                    4 * (column - found.first_column) + entry(column) % 4;
            }
            count += __popc(starts);
        }
        return count;
    }

    __device__ void write(part found) {
        const align_arguments& in = matrix_.in;
        const unsigned runs = write_runs(found, nullptr);
        const unsigned start =
            __shfl_sync(all_lanes, own_lane() == 0 ? atomicAdd(&in.counters->words_taken, head_words + runs) : 0, 0);
        if (start + head_words + runs > in.output_words) {
            atomicMin(&in.counters->words_valid, start);
            is_declined_ = true;
            return;
        }
        if (const cell_box box = found.box; own_lane() == 0) {
            *reinterpret_cast<alignment_head*>(in.output + start) = {pair_,
                                                                     found.score,
                                                                     box.query_begin,
                                                                     box.query_end,
                                                                     box.target_begin,
                                                                     box.target_end,
                                                                     found.end_column - found.first_column,
                                                                     runs};
        }
        write_runs(found, in.output + start + head_words);
    }

    block_matrix& matrix_;
    unsigned pair_;
    traced_path path_{};
    unsigned taken_ = 0;
    unsigned uncut_ = 0;
    bool is_capped_ = false;
    bool is_declined_ = false;
};

/// Computes the stale blocks, all of which lie in those waves, and the ones that they make stale.
__device__ void compute_waves(block_matrix& matrix, team own, unsigned wave, unsigned last_wave, bool is_new,
                              bool is_capped) {
    const pair_layout& layout = matrix.layout;
    do {
        const unsigned first_strip = wave < layout.blocks_across ? 0 : wave + 1 - layout.blocks_across;
        // A warp keeps to its strips, so that it seldom loads their scores anew.
        for (unsigned strip = own.own_warp; strip <= wave && strip < layout.strips; strip += own.warps) {
            if (const block_place at{strip, wave - strip};
                strip >= first_strip && (is_new || matrix.state(at).is_stale)) {
                last_wave = std::max(last_wave, wave + matrix.compute(at, is_new, is_capped));
            }
        }
    } while (own.meet(++wave <= last_wave));
}

__device__ void align_pair(block_matrix matrix, unsigned pair, team own) {
    for (unsigned block = own.own_warp * warp_lanes + own_lane(); block < matrix.blocks();
         block += own.warps * warp_lanes) {
        matrix.state(block) = {};
    }
    own.meet();
    alignment_taker taker(matrix, pair);
    const unsigned all_waves = matrix.layout.strips + matrix.layout.blocks_across - 2;
    // Every block is computed at first, under the cap, and once more after that.
    for (bool is_new = true, is_capped = false;;) {
        compute_waves(matrix, own, is_new ? 0 : own.leader->first_wave, is_new ? all_waves : own.leader->last_wave,
                      is_new, is_capped);
        if (is_capped) {
            is_capped = false;
            continue;
        }
        if (own.own_warp == 0) {
            const team_orders orders = taker.take_best();
            if (const cell_box box = taker.box(); own_lane() == 0) {
                own.leader->orders = orders;
                own.leader->first_wave = box.query_begin / matrix.height + box.target_begin / block_columns;
                own.leader->last_wave = (box.query_end - 1) / matrix.height + (box.target_end - 1) / block_columns;
            }
        }
        own.meet();
        if (own.leader->orders == finish) {
            return;
        }
        is_new = is_capped = own.leader->orders == apply_cap;
    }
}

__global__ void __launch_bounds__(most_align_warps* warp_lanes, 1)
    align_pairs(const __grid_constant__ align_arguments in) {
    extern __shared__ std::byte stores[];  // NOLINT(modernize-avoid-c-arrays): CUDA's syntax
    const unsigned warps = blockDim.x / warp_lanes;
    const unsigned warp = threadIdx.x / warp_lanes;
    const auto store_of = [&](unsigned index) {
        return reinterpret_cast<warp_store*>(stores + index * align_warp_bytes(in.letter_count));
    };
    const bool is_team = blockIdx.x < in.teams;
    const team own = is_team ? team{warps, warp, store_of(0)} : team{1, 0, store_of(warp)};
    // Neighbouring warps of the list are in different blocks, so that each block gets some of the largest pairs.
    const unsigned single = warp * (gridDim.x - in.teams) + blockIdx.x - in.teams;
    if (!is_team && single >= in.single_warps) {
        return;
    }
    // A worker's memory fits its first pair, and so all later ones.
    std::byte* const memory = in.memory + in.offsets[is_team ? blockIdx.x : in.teams + single];
    for (unsigned pair = is_team ? blockIdx.x : in.team_pairs + single;
         pair < (is_team ? in.team_pairs : in.all_pairs);) {
        align_pair(block_matrix(in, pair, memory, store_of(warp)), pair, own);
        if (own.own_warp == 0 && own_lane() == 0) {
            own.leader->next_pair = atomicAdd(&in.counters->next_pair[is_team ? 0 : 1], 1);
        }
        own.meet();
        pair = own.leader->next_pair;
    }
}

}  // namespace

const void* align_kernel() {
    return reinterpret_cast<const void*>(align_pairs);
}

}  // namespace swsearch::cuda
