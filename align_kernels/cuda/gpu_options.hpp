#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "align_kernels/cuda/tuning.hpp"

namespace swsearch::cuda {

/// How scores are first computed. Pairs that overflow are computed again in int32.
enum class arithmetic : std::uint8_t {
    automatic,  ///< int16 on cards with DPX instructions, half on the others
    int16,
    half,
    int32,
};

struct gpu_options {
    arithmetic cells = arithmetic::automatic;
    /// The most device memory that one scanner or aligner allocates.
    std::size_t memory_bytes = std::size_t{1} << 30U;
    /// Lowers the card's limit on a block's shared memory, to run the kernels that a smaller card would.
    std::size_t shared_bytes = std::numeric_limits<std::size_t>::max();
    /// Whether the scanner's thread scores a few pairs itself, where that is quicker than a turn on the card.
    bool uses_host = false;
    /// Whether the scanner's thread may keep a core busy while it waits for a short search.
    bool may_poll = false;
    std::size_t team_cells = tuning::team_cells;
};

}  // namespace swsearch::cuda
