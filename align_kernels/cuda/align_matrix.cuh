// A pair's matrix as one warp sees it: blocks with their edges and masks, in the memory of the warp or of its team.
// All lanes call every function together, with the same arguments.
#pragma once

#include "align_kernels/cuda/align_block.cuh"

namespace swsearch::cuda {

template <class value>
__device__ value highest_in_warp(value own) {
    for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
        own = std::max(own, __shfl_xor_sync(all_lanes, own, distance));
    }
    return own;
}

struct block_place {
    unsigned strip;
    unsigned across;
};

/// Rows and columns count from 0, and ends are exclusive.
struct cell_box {
    unsigned query_begin, query_end, target_begin, target_end;
};

class block_matrix {
public:
    __device__ block_matrix(const align_arguments& in, unsigned pair, std::byte* memory, warp_store* own)
        : in(in), pair(in.pairs[pair]), layout(this->pair), height(layout.height()), store(own), memory_(memory) {}

    template <class value>
    [[nodiscard]] __device__ value* array(std::size_t offset) const {
        return reinterpret_cast<value*>(memory_ + offset);
    }
    [[nodiscard]] __device__ unsigned blocks() const { return layout.strips * layout.blocks_across; }
    [[nodiscard]] __device__ block_state& state(unsigned index) const { return array<block_state>(0)[index]; }
    [[nodiscard]] __device__ block_state& state(block_place at) const { return state(index_of(at)); }
    [[nodiscard]] __device__ const std::uint32_t* left_edge(block_place at) const {
        return at.across == 0 ? nullptr : right_edge({at.strip, at.across - 1});
    }

    /// Computes the block again, and marks the neighbours whose entering edges change. Returns how many waves on the
    /// furthest of those lies.
    __device__ unsigned compute(block_place at, bool is_new, bool is_capped) {
        block_state& own = state(at);
        const cell_box cells = cells_of(at);
        const unsigned columns = cells.target_end - cells.target_begin;
        const bool is_closed = own.is_closed && !is_capped;
        const bool has_right = at.across + 1 < layout.blocks_across;
        // A sweep of nothing leaves zeros.
        block_sweep work = empty_sweep();
        if (!is_closed) {
            work = enter(at, columns, cells.query_end);
        }
        work.right = has_right ? right_edge(at) : nullptr;
        work.right_is_new = is_new;
        if (is_capped) {
            require_mask(at);
        }
        const swept_lane found = sweep_block(work,
                                             is_capped   ? block_rule::capped
                                             : is_closed ? block_rule::open
                                                         : rule_of(at),
                                             layout.lane_rows);
        __syncwarp();

        bool below_changed = false;
        bool corner_changed = false;
        for (unsigned column = own_lane(); column < columns && at.strip + 1 < layout.strips; column += warp_lanes) {
            std::uint32_t& edge = lower_edge(at.strip)[cells.target_begin + column];
            const std::uint32_t fresh = is_closed ? 0 : store->below[column];
            const bool changed = is_new || edge != fresh;
            below_changed = below_changed || changed;
            corner_changed = changed && column + 1 == columns && has_right;
            edge = fresh;
        }
        const bool right = lanes_where(found.right_changed) != 0;
        const bool below = lanes_where(below_changed) != 0;
        const bool corner = lanes_where(corner_changed) != 0;
        const std::uint64_t best = highest_in_warp<unsigned long long>(
            static_cast<std::uint64_t>(found.best) << 48U |
            std::uint64_t{~(cells.target_begin + found.best_column)} << 16U | (0xffffU - at.strip));
        if (own_lane() == 0) {
            own.best_end = best;
            own.is_stale = false;
            mark_if(right, {at.strip, at.across + 1});
            mark_if(below, {at.strip + 1, at.across});
            mark_if(corner, {at.strip + 1, at.across + 1});
        }
        return corner ? 2 : right || below ? 1 : 0;
    }

    /// Computes the block up to that cell, and leaves every H in the array `traced`.
    __device__ void compute_for_trace(block_place at, unsigned row, unsigned column) {
        block_sweep work = enter(at, column % block_columns + 1, row + 1);
        work.traced = array<uint2>(layout.traced);
        sweep_block(work, rule_of(at), layout.lane_rows);
        __syncwarp();
    }

    /// Makes their blocks stale.
    __device__ void close(cell_box box) const {
        for (unsigned strip = box.query_begin / height; strip * height < box.query_end; ++strip) {
            for (unsigned across = box.target_begin / block_columns; across * block_columns < box.target_end;
                 ++across) {
                const cell_box cells = cells_of({strip, across});
                const bool covers = box.query_begin <= cells.query_begin && cells.query_end <= box.query_end &&
                                    box.target_begin <= cells.target_begin && cells.target_end <= box.target_end;
                if (!covers) {
                    add_to_mask({strip, across}, box);
                }
                if (block_state& own = state({strip, across}); own_lane() == 0) {
                    own.is_closed = own.is_closed || covers;
                    own.is_stale = true;
                }
            }
        }
        __syncwarp();
    }

    const align_arguments& in;
    const aligned_pair pair;
    const pair_layout layout;
    const unsigned height;
    warp_store* const store;

private:
    [[nodiscard]] __device__ unsigned index_of(block_place at) const {
        return at.strip * layout.blocks_across + at.across;
    }
    [[nodiscard]] __device__ cell_box cells_of(block_place at) const {
        return {at.strip * height, std::min(pair.rows, (at.strip + 1) * height), at.across * block_columns,
                std::min(pair.letters, (at.across + 1) * block_columns)};
    }
    [[nodiscard]] __device__ std::uint32_t* right_edge(block_place at) const {
        return array<std::uint32_t>(layout.right_edges) + std::size_t{at.across * layout.strips + at.strip} * height;
    }
    [[nodiscard]] __device__ std::uint32_t* lower_edge(unsigned strip) const {
        return array<std::uint32_t>(layout.lower_edges) + std::size_t{strip} * pair.letters;
    }
    [[nodiscard]] __device__ std::uint64_t* mask(block_place at) const {
        return array<std::uint64_t>(layout.masks) + std::size_t{index_of(at)} * mask_words;
    }
    [[nodiscard]] __device__ block_rule rule_of(block_place at) const {
        return state(at).has_mask ? block_rule::masked : block_rule::open;
    }
    __device__ void mark_if(bool has_changed, block_place at) const {
        if (has_changed) {
            state(at).is_stale = true;
        }
    }

    __device__ void require_mask(block_place at) const {
        for (unsigned word = own_lane(); word < mask_words && !state(at).has_mask; word += warp_lanes) {
            mask(at)[word] = 0;
        }
        __syncwarp();
        if (own_lane() == 0) {
            state(at).has_mask = true;
        }
        __syncwarp();
    }

    __device__ void add_to_mask(block_place at, cell_box box) const {
        require_mask(at);
        const auto bits_below = [](int count, int most) { return (1U << std::clamp(count, 0, most)) - 1; };
        const auto top = static_cast<int>(at.strip * height + own_lane() * layout.lane_rows);
        const std::uint64_t rows = bits_below(static_cast<int>(box.query_end) - top, most_lane_rows) &
                                   ~bits_below(static_cast<int>(box.query_begin) - top, most_lane_rows);
        for (unsigned word = 0; word < mask_words / warp_lanes && rows != 0; ++word) {
            std::uint64_t added = 0;
            for (unsigned step = 0; step < 4; ++step) {
                const unsigned column = at.across * block_columns + 4 * word + step - own_lane();
                added |= column >= box.target_begin && column < box.target_end ? rows << 16 * step : 0;
            }
            if (added != 0) {
                atomicOr(reinterpret_cast<unsigned long long*>(mask(at) + word * warp_lanes + own_lane()), added);
            }
        }
    }

    /// Fills the store for a sweep over the block's first columns, down to the row before `end_row`.
    __device__ block_sweep enter(block_place at, unsigned columns, unsigned end_row) {
        __syncwarp();
        const unsigned first = at.across * block_columns;
        const std::uint32_t* const above = at.strip == 0 ? nullptr : lower_edge(at.strip - 1) + first;
        if (own_lane() == 0) {
            store->above[0] = above == nullptr || at.across == 0 ? 0 : above[-1];
        }
        for (unsigned column = own_lane(); column < columns; column += warp_lanes) {
            store->above[column + 1] = above == nullptr ? 0 : above[column];
            store->codes[column] = in.codes[in.letters[pair.first_letter + first + column]];
        }
        if (loaded_strip_ != at.strip) {
            load_scores(at.strip);
        }
        __syncwarp();
        block_sweep work = empty_sweep();
        work.left = left_edge(at);
        work.mask = mask(at);
        work.columns = columns;
        work.lanes = (end_row - 1 - at.strip * height) / layout.lane_rows + 1;
        return work;
    }

    /// It names every member, since nvcc 13.0 may not zero those that a designated initialiser leaves out.
    [[nodiscard]] __device__ block_sweep empty_sweep() const {
        return {.store = store,
                .left = nullptr,
                .right = nullptr,
                .mask = nullptr,
                .traced = nullptr,
                .columns = 0,
                .lanes = 0,
                .open = in.open,
                .extend = in.extend,
                .cap = std::min(pair.max_drop, INT16_MAX) + 1,
                .right_is_new = false};
    }

    /// Turns words of four codes in one row into words of four rows for one code.
    __device__ void load_scores(unsigned strip) {
        constexpr unsigned row_words = 8;
        loaded_strip_ = strip;
        for (unsigned group = 0; group < layout.lane_rows / 4; ++group) {
            std::array<const std::uint32_t*, 4> rows;
            for (unsigned i = 0; i < 4; ++i) {
                const unsigned row = strip * height + own_lane() * layout.lane_rows + 4 * group + i;
                rows[i] = in.table + (row < pair.rows ? in.rows[pair.first_row + row] : 0) * row_words;
            }
            for (unsigned word = 0; 4 * word < in.letter_count; ++word) {
                const std::array<std::uint32_t, 4> four{rows[0][word], rows[1][word], rows[2][word], rows[3][word]};
                for (unsigned byte = 0; byte < 4 && 4 * word + byte < in.letter_count; ++byte) {
                    const unsigned same_byte = 0x40 + 0x11 * byte;
                    strip_scores(store)[((4 * word + byte) * 4 + group) * warp_lanes + own_lane()] = __byte_perm(
                        __byte_perm(four[0], four[1], same_byte), __byte_perm(four[2], four[3], same_byte), 0x5410);
                }
            }
        }
    }

    std::byte* memory_;
    unsigned loaded_strip_ = UINT32_MAX;
};

}  // namespace swsearch::cuda
