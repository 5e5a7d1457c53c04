#pragma once

#include "search/refine/query_result.hpp"
#include "search/search_plan.hpp"

namespace swsearch {

/// Drops the alignments that fail a limit on identity or coverage, and the hits that have no others.
void apply_shape_limits(query_result& result, const search_plan& plan);

}  // namespace swsearch
