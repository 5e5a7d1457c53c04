// The GPU kernels, as host code sees them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "align_kernels/cuda/pair_arguments.hpp"
#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/ladder/scanner.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cuda {

[[nodiscard]] std::vector<sweep_variant> int16_variants(gap_costs gaps);
[[nodiscard]] std::vector<sweep_variant> int16_bound_variants(gap_costs gaps);
[[nodiscard]] std::vector<sweep_variant> half_variants(gap_costs gaps);
[[nodiscard]] std::vector<sweep_variant> half_bound_variants(gap_costs gaps);
[[nodiscard]] std::vector<sweep_variant> int32_variants(gap_costs gaps);

/// These take seed_arguments.
[[nodiscard]] sweep_variant int16_seed_variant(gap_costs gaps);
[[nodiscard]] sweep_variant half_seed_variant(gap_costs gaps);

struct prepare_arguments {
    uint4* letters;  ///< replaced by their codes
    std::size_t letter_vectors;
    const std::uint8_t* codes;  ///< for each of the 256 bytes
    uint4* zeros;
    std::size_t zero_vectors;
};

struct select_arguments {
    const std::int32_t* scores;  ///< [target][query]
    std::uint32_t pairs;
    std::uint32_t queries;
    const std::int32_t* thresholds;
    std::uint32_t* count;   ///< of the scores that reach them
    scored_pair* selected;  ///< those past `capacity` are only counted
    std::uint32_t capacity;
};

/// Both take their arguments as one parameter and suit any grid of one dimension.
[[nodiscard]] const void* prepare_kernel();
[[nodiscard]] const void* select_kernel();

/// Takes pair_arguments, and any number of blocks of pair_warps.
[[nodiscard]] const void* pair_kernel(pair_table kind);

/// Takes align_arguments, in the shape that align_plan gives.
[[nodiscard]] const void* align_kernel();

}  // namespace swsearch::cuda
