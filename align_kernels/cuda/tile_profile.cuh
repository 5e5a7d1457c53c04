#pragma once

#include "align_kernels/cuda/cells.cuh"
#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cuda {

__device__ inline reg& word_of(uint4& vector, int index) {
    return index == 0 ? vector.x : index == 1 ? vector.y : index == 2 ? vector.z : vector.w;
}

/// A tile's scores in shared memory, as [target code][vector][lane], so that 16-byte loads never conflict whatever
/// letters the lanes hold. With one target a word is a row's two queries; with two it is two rows of the one query.
/// A folded query's word is a row of each run, and a code's vectors are followed by the bonus of each lane.
template <class cells, int targets, int rows, int runs = 1>
class tile_profile {
public:
    static constexpr int vector_rows = 4 * targets;
    static constexpr int vector_pitch = warp_lanes * sizeof(uint4);
    static constexpr unsigned code_pitch = profile_pitch(rows, targets, runs);
    static constexpr unsigned bonus_offset = profile_pitch(rows, targets, 1);

    /// Builds the profile. The whole block must call this.
    __device__ tile_profile(const sweep_arguments& in, reg* shared) {
        constexpr int queries = cells::halves / targets / runs;
        constexpr int high_row = (targets - 1) + (queries - 1) * warp_lanes * rows + (runs - 1) * rows;
        const std::uint32_t* table_rows = in.rows + std::size_t{blockIdx.x} * queries * warp_lanes * rows * runs;
        for (unsigned word = threadIdx.x; word < bonus_offset / 4; word += block_warps(rows) * warp_lanes) {
            const unsigned in_lane = word / (4 * warp_lanes) * vector_rows + word % 4 * targets;
            if (in_lane >= unsigned{rows}) {
                continue;
            }
            const unsigned row = word / 4 % warp_lanes * rows * runs + in_lane;
            const std::int32_t* low = in.table + table_rows[row];
            const std::int32_t* high = in.table + table_rows[row + high_row];
            for (std::size_t code = 0; code <= in.end_code; ++code) {
                const reg low_cells = cells::encode(low[code * in.table_pitch]);
                shared[code * (code_pitch / 4) + word] =
                    cells::halves == 1 ? low_cells
                                       : blend(0xffff, low_cells, cells::encode(high[code * in.table_pitch]));
            }
        }
        __syncthreads();
        lane_base_ = static_cast<unsigned>(__cvta_generic_to_shared(shared)) + threadIdx.x % warp_lanes * 16;
        // Keeps the address in a register, where ptxas would compute it again in every step.
        asm volatile("" : "+r"(lane_base_)::"memory");
        if constexpr (runs == 2) {
            add_bonuses(in, shared);
        }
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
            return targets == 1 ? word_of(loaded_[0], word)
                                : __byte_perm(word_of(loaded_[0], word), word_of(loaded_[targets - 1], word),
                                              row % 2 == 0 ? 0x5410 : 0x7632);
        }

    private:
        friend tile_profile;
        std::array<unsigned, targets> address_;
        std::array<uint4, targets> loaded_;
    };

    [[nodiscard]] __device__ column open(const std::array<reg, targets>& words, int index) const {
        column scores;
        for (int t = 0; t < targets; ++t) {
            scores.address_[t] = address_of(words[t], index, lane_base_);
        }
        return scores;
    }

    /// In the high half, the best of zero and the column's scores in the low half.
    [[nodiscard]] __device__ reg bonus(reg word, int index) const {
        reg value = 0;
        asm("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(address_of(word, index, bonus_base_)));
        return value;
    }

private:
    /// A dot product picks the byte and scales it in one instruction, off the busy ALU pipe.
    static __device__ unsigned address_of(reg word, int index, unsigned base) {
        const unsigned factor = code_pitch << (16 * (index % 2));
        return index < 2 ? __dp2a_lo(factor, word, base) : __dp2a_hi(factor, word, base);
    }

    __device__ void add_bonuses(const sweep_arguments& in, reg* shared) {
        const unsigned lane = threadIdx.x % warp_lanes;
        for (unsigned code = threadIdx.x / warp_lanes; code <= in.end_code; code += block_warps(rows)) {
            reg* const of_code = shared + code * (code_pitch / 4);
            reg most = 0;
            for (int vector = 0; vector < rows / vector_rows; ++vector) {
                const uint4 four = reinterpret_cast<const uint4*>(of_code)[vector * warp_lanes + lane];
                most = cells::best(cells::best(most, four.x, four.y), four.z, four.w);
            }
            of_code[bonus_offset / 4 + lane] = most << 16;
        }
        __syncthreads();
        bonus_base_ = static_cast<unsigned>(__cvta_generic_to_shared(shared)) + bonus_offset + lane * 4;
        asm volatile("" : "+r"(bonus_base_)::"memory");
    }

    unsigned lane_base_;
    unsigned bonus_base_ = 0;
};

}  // namespace swsearch::cuda
