// Instantiates the sweep kernel in its shapes.
#pragma once

#include <vector>

#include "align_kernels/cuda/kernels.hpp"
#include "align_kernels/cuda/sweep.cuh"

namespace swsearch::cuda {

template <class cells, int targets, int rows, int first_gap = 0, int next_gap = 0>
sweep_variant variant(gap_costs gaps) {
    return {.function = reinterpret_cast<const void*>(sweep<cells, targets, rows, first_gap, next_gap>),
            .queries = cells::halves / targets,
            .targets = targets,
            .rows = rows,
            .open = cells::encode(-gaps.first()),
            .extend = cells::encode(-gaps.extend)};
}

/// For two queries and for two targets in a register, with each of the given numbers of rows.
template <class cells, int first_gap, int next_gap, int... rows>
std::vector<sweep_variant> paired_variants(gap_costs gaps) {
    return {variant<cells, 1, rows, first_gap, next_gap>(gaps)...,
            variant<cells, 2, rows, first_gap, next_gap>(gaps)...};
}

}  // namespace swsearch::cuda
