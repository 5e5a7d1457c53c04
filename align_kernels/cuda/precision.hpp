// Chooses the kernels that suit a card and a scoring scheme.
#pragma once

#include <cstdint>
#include <vector>

#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/cuda/kernels.hpp"

namespace swsearch::cuda {

struct precision {
    std::vector<sweep_variant> variants;
    /// Scores below this are exact. A sum can only leave the exact range after some cell has reached it.
    std::int64_t exact_below;
};

struct card_traits {
    int multiprocessors;
    std::size_t shared_bytes;  ///< that a block may have
    bool dpx;                  ///< whether the code that the card will run uses DPX instructions
};

/// Settles `automatic`. Throws if the card lacks what is asked for.
[[nodiscard]] arithmetic choose_arithmetic(const card_traits& card, arithmetic asked);

/// Gives int32 where the scheme's numbers leave too little room in the narrower cells.
[[nodiscard]] precision choose_precision(const scoring_scheme& scheme, const card_traits& card, arithmetic cells);

}  // namespace swsearch::cuda
