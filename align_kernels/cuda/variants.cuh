// Instantiates the sweep kernel in its shapes.
#pragma once

#include <vector>

#include "align_kernels/cuda/bound_lane.cuh"
#include "align_kernels/cuda/exact_lane.cuh"
#include "align_kernels/cuda/kernels.hpp"
#include "align_kernels/cuda/sweep.cuh"

namespace swsearch::cuda {

/// Stands for whatever costs the kernel is given.
inline constexpr gap_costs any_gaps{.open = 0, .extend = 0};
inline constexpr gap_costs protein_gaps{.open = 11, .extend = 1};
inline constexpr gap_costs dna_gaps{.open = 5, .extend = 2};

template <class lane>
sweep_variant variant_of(const void* kernel, gap_costs gaps) {
    using cells = lane::cells;
    return {.function = kernel,
            .queries = cells::halves / lane::targets / lane::runs,
            .targets = lane::targets,
            .rows = lane::rows * lane::runs,
            .sample_distance = lane::sample_distance,
            .open = cells::encode(-lane::costs(gaps)[0]),
            .extend = cells::encode(-lane::costs(gaps)[1]),
            .low_score = cells::encode(std::min(64 * gaps.extend, 1024)),
            .runs = lane::runs,
            .gaps = gaps};
}

/// Gap costs that are compiled in save register reads, which limit the loop.
template <class lane, int open = 0, int extend = 0>
sweep_variant variant(gap_costs gaps) {
    return variant_of<lane>(reinterpret_cast<const void*>(sweep<lane, open, extend>), gaps);
}

/// For two queries and for two targets in a register, with each of the given numbers of rows.
template <class cells, gap_costs compiled, int... rows>
std::vector<sweep_variant> exact_variants(gap_costs gaps) {
    return {variant<exact_lane<cells, 1, rows>, compiled.open, compiled.extend>(gaps)...,
            variant<exact_lane<cells, 2, rows>, compiled.open, compiled.extend>(gaps)...};
}

template <class cells, gap_costs compiled, int distance, int... rows>
std::vector<sweep_variant> bound_variants(gap_costs gaps) {
    return {variant<bound_lane<cells, 1, rows, distance>, compiled.open, compiled.extend>(gaps)...,
            variant<bound_lane<cells, 2, rows, distance>, compiled.open, compiled.extend>(gaps)...};
}

}  // namespace swsearch::cuda
