#pragma once

#include "search/refine/query_result.hpp"
#include "search/search_plan.hpp"

namespace swsearch {

/// With a culling limit, drops each alignment that so many better ones cover on the query, and only then applies the
/// limit on hits, so that one crowded stretch of the query cannot use it up.
void cull(query_result& result, const search_plan& plan);

}  // namespace swsearch
