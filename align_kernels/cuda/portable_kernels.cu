// The sweeps that every card runs. With 16 rows the profile fits the 64 KB of shared memory of sm_75.
#include "align_kernels/cuda/variants.cuh"

namespace swsearch::cuda {

std::vector<sweep_variant> half_variants(gap_costs gaps) {
    return exact_variants<half_cells, any_gaps, 8, 16, 24>(gaps);
}

std::vector<sweep_variant> half_bound_variants(gap_costs gaps) {
    return bound_variants<half_cells, any_gaps, 2, 16, 24>(gaps);
}

std::vector<sweep_variant> int32_variants(gap_costs gaps) {
    return {variant<exact_lane<int32_cells, 1, 16>>(gaps)};
}

}  // namespace swsearch::cuda
