// What the host hands to the kernel that finds seeds. seed_kernel.cu draws how the kernel uses it.
#pragma once

#include <cstdint>

#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/ladder/seeds.hpp"

namespace swsearch::cuda {

/// The lanes of one tile that reached the floor between two looks.
struct seed_look {
    std::uint32_t tile;       ///< 2 × (level × gridDim.x + blockIdx.x) + the half of the registers
    std::uint32_t next_word;  ///< the first that lane 0 has not taken; each further lane is one behind
    std::uint32_t lanes;      ///< as bits
};

struct seed_arguments {
    /// It has no tracks, tiles, scores or looks. Its steps are those of one piece, and its edges are zero at first.
    sweep_arguments sweep;
    const std::uint32_t* first_words;  ///< of each warp's piece, with its warm-up
    std::uint32_t warm_up;             ///< in letters
    std::uint32_t level;
    std::int32_t floor;
    std::int32_t first_gap;  ///< the cost of a gap's first letter
    std::uint32_t* count;    ///< of the looks, also past the capacity
    seed_look* looks;
    std::uint32_t capacity;
};

inline constexpr unsigned steps_between_seed_looks = seed_search::granule / step_columns;
/// Lane 31 starts that many steps before lane 0, which goes on for as many after the end of the piece.
inline constexpr unsigned seed_skew = warp_lanes - 1;

/// Of one piece's edge, with room for reading ahead.
[[nodiscard]] constexpr std::size_t seed_edge_steps(std::size_t steps) {
    return steps + 3 * std::size_t{warp_lanes};
}

}  // namespace swsearch::cuda
