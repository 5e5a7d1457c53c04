#pragma once

#include <memory>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/thread_pool.hpp"
#include "align_kernels/scanner.hpp"

namespace swsearch::cpu {

/// Scores in 8 bits, then in 16 and 32 the pairs that may have overflowed.
[[nodiscard]] std::unique_ptr<scanner> make_scanner(const simd_kernels& simd, thread_pool& threads);

}  // namespace swsearch::cpu
