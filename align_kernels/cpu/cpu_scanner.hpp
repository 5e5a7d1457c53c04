#pragma once

#include <memory>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/thread_pool.hpp"
#include "align_kernels/ladder/ladder.hpp"

namespace swsearch::cpu {

/// Its rungs are the bound in 8 bits, and exact scores in 8, 16 and 32. The threads must outlive it.
[[nodiscard]] std::unique_ptr<scanner> make_scanner(const simd_kernels& simd, thread_pool& threads,
                                                    bounding rule = bounding::where_it_pays);

}  // namespace swsearch::cpu
