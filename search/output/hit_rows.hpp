// A result in the coordinates and on the strands that BLAST+ uses.
#pragma once

#include <cstddef>

#include "io/report/report_format.hpp"
#include "search/plan/method.hpp"
#include "search/plan/search_plan.hpp"
#include "search/select/sink.hpp"

namespace swsearch {

/// The record alone, without its part in any hit.
[[nodiscard]] io::hit_side query_side(const search_plan& plan, std::size_t query);
[[nodiscard]] io::hit_side target_side(const hit& found);

/// The row of an alignment of one of a query's hits, without its positions and letters. It views the arguments.
[[nodiscard]] io::hit_row bare_row(const search_plan& plan, const query_result& result, const hit& found,
                                   const hsp& aligned);

/// The same, with those too if the plan asks for alignments.
[[nodiscard]] io::hit_row full_row(const search_plan& plan, const query_result& result, const hit& found,
                                   const hsp& aligned);

/// What BLAST+'s qcovs and qcovus count. The hit must have been aligned.
[[nodiscard]] io::pair_coverage coverage_of(const search_method& method, std::size_t query_length, const hit& found);

}  // namespace swsearch
