// Chooses the kernels that suit a card and the scores of a request.
#pragma once

#include <optional>
#include <vector>

#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/cuda/kernels.hpp"
#include "align_kernels/ladder/pass.hpp"

namespace swsearch::cuda {

struct card_traits {
    int multiprocessors;
    std::size_t shared_bytes;  ///< that a block may have
    bool dpx;                  ///< whether the code that the card will run uses DPX instructions
};

/// Of the current GPU. Throws scanner_failure, also if the program has no code for it.
[[nodiscard]] card_traits inspect_card(const gpu_options& options);

class precision {
public:
    /// Throws if the card lacks the arithmetic that is asked for.
    precision(const card_traits& card, arithmetic asked);

    /// The bound and exact scores in 16 bits, unless the numbers leave too little room there, and then 32 bits.
    [[nodiscard]] std::vector<rung> rungs(const pass_input& input) const;
    /// Those that fit the card.
    [[nodiscard]] std::vector<sweep_variant> variants(const scoring_scheme& scheme, int bits, bool bounds) const;
    /// Nothing if the scores leave too little room in 16 bits, or if it does not fit the card.
    [[nodiscard]] std::optional<sweep_variant> seed_variant(const scoring_scheme& scheme) const;

private:
    [[nodiscard]] int largest_narrow() const;
    /// The costs themselves or, where 16 bits have no room for them, as with --ungapped, the highest that fit.
    [[nodiscard]] gap_costs narrow_costs(gap_costs gaps) const;

    card_traits card_;
    arithmetic narrow_;
};

}  // namespace swsearch::cuda
