#pragma once

#include "io/hit_row.hpp"
#include "search/query/method.hpp"
#include "search/select/query_result.hpp"

namespace swsearch {

/// What BLAST+'s qcovs and qcovus count. The hit must have been aligned.
[[nodiscard]] io::pair_coverage coverage_of(const search_method& method, std::size_t query_length, const hit& found);

}  // namespace swsearch
