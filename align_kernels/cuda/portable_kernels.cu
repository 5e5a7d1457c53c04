// The kernels that every card runs. With 16 rows the profile fits the 64 KB of shared memory of sm_75.
#include "align_kernels/cuda/variants.cuh"

namespace swsearch::cuda {

std::vector<sweep_variant> half_variants(gap_costs gaps) {
    return paired_variants<half_cells, 0, 0, 8, 16, 24>(gaps);
}

std::vector<sweep_variant> int32_variants(gap_costs gaps) {
    return {variant<int32_cells, 1, 16>(gaps)};
}

}  // namespace swsearch::cuda
