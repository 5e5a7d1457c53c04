// The GPU kernels, as host code sees them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/scanner.hpp"
#include "align_kernels/scoring.hpp"

namespace swsearch::cuda {

/// One instance of the kernel in sweep.cuh.
struct sweep_variant {
    const void* function;
    int queries;  ///< in a register
    int targets;  ///< in a register
    int rows;     ///< in a lane
    std::uint32_t open;
    std::uint32_t extend;

    /// The profile has a row for each letter, one for padding and one for the end code.
    [[nodiscard]] std::size_t shared_bytes(const substitution_matrix& matrix) const {
        return static_cast<std::size_t>(matrix.letters() + 2) * warp_lanes * 4 * rows / targets;
    }
};

[[nodiscard]] std::vector<sweep_variant> int16_variants(gap_costs gaps);
[[nodiscard]] std::vector<sweep_variant> half_variants(gap_costs gaps);
[[nodiscard]] std::vector<sweep_variant> int32_variants(gap_costs gaps);

struct prepare_arguments {
    uint4* letters;  ///< replaced by their codes
    std::size_t letter_vectors;
    const std::uint8_t* codes;  ///< for each of the 256 bytes
    uint4* zeros;
    std::size_t zero_vectors;
};

/// How many scores reached their floor, and how many of those may have overflowed.
struct selection_counts {
    std::uint32_t selected;
    std::uint32_t overflowed;
};

struct select_arguments {
    const std::int32_t* scores;  ///< [target][query]
    std::uint32_t pairs;
    std::uint32_t queries;
    const std::int32_t* floors;
    std::int64_t exact_below;
    selection_counts* counts;
    scored_pair* selected;  ///< those past `capacity` are only counted
    std::uint32_t capacity;
};

/// Both take their arguments as one parameter and suit any grid of one dimension.
[[nodiscard]] const void* prepare_kernel();
[[nodiscard]] const void* select_kernel();

}  // namespace swsearch::cuda
