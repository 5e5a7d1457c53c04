// Scans for whole sequences, with a scanner of local scores:
//
//  - For hits, the local scan is the filter, since no whole alignment scores more than the best local one. Its windows
//    are widened to hold the rest of the alignments.
//  - For every pair's score, and for fits by edits, it scans the framed sequences of framing.hpp. That gives the exact
//    score, or the exact number of edits.
#pragma once

#include <memory>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch {

/// Its scans throw std::runtime_error if scores of whole sequences would overflow.
[[nodiscard]] std::unique_ptr<scanner> with_framing(std::unique_ptr<scanner> local);

}  // namespace swsearch
