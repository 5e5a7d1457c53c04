#pragma once

#include <cstddef>
#include <cstdint>

#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/ladder/tracks.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cuda {

/// One instance of the kernel in sweep.cuh.
struct sweep_variant {
    const void* function;
    int queries;  ///< in a register
    int targets;  ///< in a register
    int rows;     ///< of a query in a lane, in all runs
    /// 0 for exact scores. For the bound, how far a cell can be from a sample.
    int sample_distance;
    // These are as in sweep_arguments.
    std::uint32_t open;
    std::uint32_t extend;
    std::uint32_t low_score;
    int runs = 1;  ///< of one query's rows in a register: two if it is folded

    [[nodiscard]] std::size_t warps() const { return block_warps(rows / runs); }
    /// The profile has a row for each letter, one for padding and one for the end code.
    [[nodiscard]] std::size_t shared_bytes(const substitution_matrix& matrix) const {
        return (matrix.letters() + 2) * std::size_t{profile_pitch(rows / runs, targets, runs)};
    }
};

}  // namespace swsearch::cuda
