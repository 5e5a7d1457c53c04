#include "align_kernels/cuda/variants.cuh"

namespace swsearch::cuda {

std::vector<sweep_variant> int16_variants(gap_costs gaps) {
    if (gaps == protein_gaps) {
        return exact_variants<int16_cells, protein_gaps, 8, 16, 24, 32>(gaps);
    }
    if (gaps == dna_gaps) {
        return exact_variants<int16_cells, dna_gaps, 16, 32>(gaps);
    }
    return exact_variants<int16_cells, any_gaps, 8, 16, 24, 32>(gaps);
}

}  // namespace swsearch::cuda
