#include "align_kernels/cuda/precision.hpp"

#include <algorithm>
#include <stdexcept>

#include "align_kernels/cuda/memory.hpp"
#include "align_kernels/ladder/bound.hpp"

namespace swsearch::cuda {

card_traits inspect_card(const gpu_options& options) {
    int card = 0;
    int multiprocessors = 0;
    int shared = 0;
    cudaFuncAttributes code{};
    constexpr const char* action = "being inspected";
    check(cudaGetDevice(&card), action);
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, card), action);
    check(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, card), action);
    check(cudaFuncGetAttributes(&code, prepare_kernel()), "loading the kernels");
    return {.multiprocessors = multiprocessors,
            .shared_bytes = std::min(options.shared_bytes, static_cast<std::size_t>(shared)),
            .dpx = code.ptxVersion >= 90};
}

precision::precision(const card_traits& card, arithmetic asked)
    : card_(card),
      narrow_(asked != arithmetic::automatic ? asked
              : card.dpx                     ? arithmetic::int16
                                             : arithmetic::half) {
    if (asked == arithmetic::int16 && !card.dpx) {
        throw std::runtime_error("int16 arithmetic needs a card with DPX instructions (sm_90 or later)");
    }
}

int precision::largest_narrow() const {
    return narrow_ == arithmetic::int16 ? INT16_MAX : 2048;
}

gap_costs precision::narrow_costs(gap_costs gaps) const {
    // Padding scores minus a gap's first letter, from which a cell may take two more letters.
    const int dearest = largest_narrow() / 3;
    return gaps.first() > dearest ? gap_costs{.open = dearest - 1, .extend = 1} : gaps;
}

std::vector<rung> precision::rungs(const pass_input& input) const {
    const rung wide{.bits = 32, .bounds = false, .exact_below = INT64_MAX};
    const gap_costs gaps = narrow_costs(input.scheme().gaps);
    if (narrow_ == arithmetic::int32 ||
        std::max(input.range.highest, -input.range.lowest) + gaps.first() > largest_narrow() / 2) {
        return {wide};
    }
    const int limit = largest_narrow() - std::max(0, input.range.highest) + 1;
    const int slack = bound_slack(gaps, variants(input.scheme(), 16, true).front().sample_distance);
    // Lower costs lower no score, so the bound stays one. Nor do they raise a score that cannot pay for a gap.
    return {{.bits = 16, .bounds = true, .exact_below = limit, .slack = slack},
            {.bits = 16, .bounds = false, .exact_below = gaps == input.scheme().gaps ? limit : gaps.first()},
            wide};
}

std::vector<sweep_variant> precision::variants(const scoring_scheme& scheme, int bits, bool bounds) const {
    const auto narrow = narrow_ == arithmetic::int16 ? (bounds ? int16_bound_variants : int16_variants)
                                                     : (bounds ? half_bound_variants : half_variants);
    std::vector<sweep_variant> all = bits == 32 ? int32_variants(scheme.gaps) : narrow(narrow_costs(scheme.gaps));
    // A gap across a fold gets a letter's best score for nothing. If that paid for the gap, the bound would be loose.
    const bool may_fold = scheme.matrix.highest() <= scheme.gaps.open;
    std::erase_if(all, [&](const sweep_variant& one) {
        return one.shared_bytes(scheme.matrix) > card_.shared_bytes || (one.runs > 1 && !may_fold);
    });
    if (all.empty()) {
        throw std::runtime_error("the card has too little shared memory for this matrix");
    }
    return all;
}

std::optional<sweep_variant> precision::seed_variant(const scoring_scheme& scheme) const {
    if (narrow_ == arithmetic::int32 || std::max(scheme.matrix.highest(), -scheme.matrix.lowest()) > INT8_MAX) {
        return std::nullopt;
    }
    // Lower costs lose no seed. Halves that pass 2048 are inexact, but stay above every floor.
    constexpr int dearest = 512;
    const gap_costs gaps{std::min(scheme.gaps.open, dearest), std::min(scheme.gaps.extend, dearest)};
    for (const sweep_variant& one :
         {(narrow_ == arithmetic::int16 ? int16_seed_variant : half_seed_variant)(gaps), half_seed_variant(gaps)}) {
        if (one.shared_bytes(scheme.matrix) <= card_.shared_bytes) {
            return one;
        }
    }
    return std::nullopt;
}

}  // namespace swsearch::cuda
