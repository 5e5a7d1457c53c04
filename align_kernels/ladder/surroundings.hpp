// Words and seeds are places through which every alignment that counts runs. The aligner gets their surroundings.
#pragma once

#include <vector>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch {

/// Widens a window on all sides by as many letters as a path can span.
void widen_by_span(found_pair& window, const scan_request& request);

/// If the two are of one pair and overlap, makes `window` cover both and returns true.
bool absorb(found_pair& window, const found_pair& other);

/// Joins the widened windows that overlap, and gives each an upper bound for a score.
[[nodiscard]] std::vector<found_pair> joined_surroundings(std::vector<found_pair> windows, const scan_request& request);

}  // namespace swsearch
