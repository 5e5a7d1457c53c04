#pragma once

#include <memory>

#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/traceback/batch_aligner.hpp"

struct CUstream_st;

namespace swsearch::cuda {

/// An aligner on the calling thread's current GPU, under the terms of make_scanner. It takes all of the options' memory
/// at its first request. It declines the pairs that do not suit the kernel, that are too large for that memory, that
/// have thousands of alignments, or that have a long one whose corridor would matter.
[[nodiscard]] std::unique_ptr<batch_aligner> make_aligner(CUstream_st* stream, const gpu_options& options);

}  // namespace swsearch::cuda
