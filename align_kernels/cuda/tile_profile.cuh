#pragma once

#include "align_kernels/cuda/cells.cuh"
#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/scoring.hpp"

namespace swsearch::cuda {

__device__ inline reg& word_of(uint4& vector, int index) {
    return index == 0 ? vector.x : index == 1 ? vector.y : index == 2 ? vector.z : vector.w;
}

/// A tile's scores in shared memory, as [target code][vector][lane], so that 16-byte loads never conflict whatever
/// letters the lanes hold. With one target a word is a row's two queries; with two it is two rows of the one query.
template <class cells, int targets, int rows>
class tile_profile {
public:
    static constexpr int vector_rows = 4 * targets;
    static constexpr int vector_pitch = warp_lanes * sizeof(uint4);
    static constexpr unsigned code_pitch = (rows + vector_rows - 1) / vector_rows * vector_pitch;

    /// Builds the profile. The whole block must call this.
    __device__ tile_profile(const sweep_arguments& in, reg* shared) {
        constexpr int queries = cells::halves / targets;
        const std::uint32_t* table_rows = in.rows + std::size_t{blockIdx.x} * queries * warp_lanes * rows;
        for (unsigned word = threadIdx.x; word < code_pitch / 4; word += block_warps(rows) * warp_lanes) {
            const unsigned in_lane = word / (4 * warp_lanes) * vector_rows + word % 4 * targets;
            if (in_lane >= unsigned{rows}) {
                continue;
            }
            const unsigned row = word / 4 % warp_lanes * rows + in_lane;
            const std::int32_t* low = in.table + table_rows[row];
            const std::int32_t* high = in.table + table_rows[row + (targets - 1) + (queries - 1) * warp_lanes * rows];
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

}  // namespace swsearch::cuda
