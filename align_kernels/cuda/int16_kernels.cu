#include "align_kernels/cuda/variants.cuh"

namespace swsearch::cuda {

std::vector<sweep_variant> int16_variants(gap_costs gaps) {
    // Gap costs as immediate operands save register reads, which limit the loop. These are the defaults.
    if (gaps == gap_costs{.open = 11, .extend = 1}) {
        return paired_variants<int16_cells, 12, 1, 8, 16, 24, 32>(gaps);
    }
    if (gaps == gap_costs{.open = 5, .extend = 2}) {
        return paired_variants<int16_cells, 7, 2, 16, 32>(gaps);
    }
    return paired_variants<int16_cells, 0, 0, 8, 16, 24, 32>(gaps);
}

}  // namespace swsearch::cuda
