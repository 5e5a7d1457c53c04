#pragma once

#include <memory>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/thread_pool.hpp"
#include "align_kernels/traceback/batch_aligner.hpp"

namespace swsearch::cpu {

/// It declines only a pair that aligns in so many places that it passes the limit on memory. The threads must outlive
/// it. Urgent jobs go ahead of the pool's others.
[[nodiscard]] std::unique_ptr<batch_aligner> make_aligner(const simd_kernels& simd, thread_pool& threads,
                                                          bool is_urgent = false);

}  // namespace swsearch::cpu
