// A result in the coordinates and on the strands that BLAST+ uses.
#pragma once

#include <cstddef>

#include "io/hit_row.hpp"
#include "search/search_plan.hpp"
#include "search/select/query_result.hpp"

namespace swsearch {

/// The row of an alignment of one of a query's hits, without its positions and letters. It views the arguments.
[[nodiscard]] io::hit_row bare_row(const search_plan& plan, const query_result& result, const hit& found,
                                   const hsp& aligned);

/// The same, with those too if the plan asks for alignments.
[[nodiscard]] io::hit_row full_row(const search_plan& plan, const query_result& result, const hit& found,
                                   const hsp& aligned);

}  // namespace swsearch
