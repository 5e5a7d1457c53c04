// The CPU's search for seeds.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/thread_pool.hpp"

namespace swsearch::cpu {

/// As back_end::find_seeds.
[[nodiscard]] std::optional<std::vector<box>> find_seeds(const seed_search& search, const simd_kernels& simd,
                                                         thread_pool& threads, const std::stop_token& stop);

}  // namespace swsearch::cpu
