#pragma once

#include <cstdint>
#include <vector>

#include "search/align/aligner.hpp"

namespace swsearch {

/// Appends the regions that may hold an alignment of the candidate which the rules ask for.
void add_regions(std::uint32_t query, const candidate& found, alignment_rules rules, std::vector<region>& regions);

}  // namespace swsearch
