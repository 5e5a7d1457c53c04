#pragma once

#include <memory>

#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/ladder/ladder.hpp"

struct CUstream_st;

namespace swsearch::cuda {

class piece_store;

/// A scanner on the calling thread's current GPU, which must also be current whenever it is used. The caller owns
/// `stream`, and should give it a high priority: sweeps run at the lowest, so that the small kernels around them do
/// not queue behind another scanner's. Each stage has finished on the device when it returns.
/// With a store, which scanners of one card can share, lasting targets stay on the card.
/// Throws if the program has no code for the card.
[[nodiscard]] std::unique_ptr<scanner> make_scanner(CUstream_st* stream, const gpu_options& options,
                                                    bounding rule = bounding::where_it_pays,
                                                    std::shared_ptr<piece_store> store = {});

}  // namespace swsearch::cuda
