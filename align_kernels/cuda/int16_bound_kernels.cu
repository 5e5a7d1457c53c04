#include "align_kernels/cuda/variants.cuh"

namespace swsearch::cuda {
namespace {

template <gap_costs compiled, int distance>
std::vector<sweep_variant> all_shapes(gap_costs gaps) {
    std::vector<sweep_variant> all = bound_variants<int16_cells, compiled, distance, 12, 16, 24, 32>(gaps);
    all.push_back(variant<bound_lane<int16_cells, 1, 48, distance>, compiled.open, compiled.extend>(gaps));
    return all;
}

/// These also fold a query, with each of the given numbers of rows in a run.
template <int... rows>
std::vector<sweep_variant> protein_shapes() {
    std::vector<sweep_variant> all = all_shapes<protein_gaps, 4>(protein_gaps);
    all.insert(
        all.end(),
        {variant<bound_lane<int16_cells, 1, rows, 4, 2>, protein_gaps.open, protein_gaps.extend>(protein_gaps)...});
    return all;
}

}  // namespace

std::vector<sweep_variant> int16_bound_variants(gap_costs gaps) {
    // Other costs may make each step of slack dearer, so there the samples are denser.
    return gaps == protein_gaps ? protein_shapes<12, 16, 20, 24, 28, 32>() : all_shapes<any_gaps, 2>(gaps);
}

}  // namespace swsearch::cuda
