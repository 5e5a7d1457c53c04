#include "align_kernels/cuda/precision.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace swsearch::cuda {

arithmetic choose_arithmetic(const card_traits& card, arithmetic asked) {
    if (asked == arithmetic::int16 && !card.dpx) {
        throw std::runtime_error("int16 arithmetic needs a card with DPX instructions (sm_90 or later)");
    }
    return asked != arithmetic::automatic ? asked : card.dpx ? arithmetic::int16 : arithmetic::half;
}

precision choose_precision(const scoring_scheme& scheme, const card_traits& card, arithmetic cells) {
    const int largest = cells == arithmetic::int16 ? std::numeric_limits<std::int16_t>::max() : 2048;
    const int extreme = std::max(scheme.matrix.highest(), -scheme.matrix.lowest());

    precision chosen;
    if (cells == arithmetic::int32 || extreme + scheme.gaps.first() > largest / 2) {
        chosen = {.variants = int32_variants(scheme.gaps), .exact_below = std::numeric_limits<std::int64_t>::max()};
    } else {
        chosen = {.variants = cells == arithmetic::int16 ? int16_variants(scheme.gaps) : half_variants(scheme.gaps),
                  .exact_below = largest - scheme.matrix.highest() + 1};
    }
    std::erase_if(chosen.variants, [&](const sweep_variant& variant) {
        return variant.shared_bytes(scheme.matrix) > card.shared_bytes;
    });
    if (chosen.variants.empty()) {
        throw std::runtime_error("the card has too little shared memory for this matrix");
    }
    return chosen;
}

}  // namespace swsearch::cuda
