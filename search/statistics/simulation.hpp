#pragma once

#include <optional>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/thread_pool.hpp"
#include "search/statistics/gumbel_parameters.hpp"

namespace swsearch {

/// Estimates a scheme's parameters from seeded random sequences, in a second or so. The result depends on neither
/// `simd` nor `threads`. None if local statistics do not exist: scores grow with the length, or hardly vary.
[[nodiscard]] std::optional<gumbel_parameters> simulate_parameters(const scoring_scheme& scheme, bool nucleotides,
                                                                   const cpu::simd_kernels& simd,
                                                                   cpu::thread_pool& threads);

}  // namespace swsearch
