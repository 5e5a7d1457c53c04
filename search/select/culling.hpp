// BLAST+'s three rules by which an alignment gives way to better ones in the same place on the query.
#pragma once

#include <cstddef>
#include <vector>

#include "search/align/aligner.hpp"
#include "search/plan/method.hpp"

namespace swsearch {

/// -culling_limit, or else the filter for best hits. Takes one query's alignments in the order of their targets' ranks,
/// and returns those that go.
[[nodiscard]] std::vector<hsp*> covered_among(std::vector<hsp*> alignments, const hit_limits& limits,
                                              const search_method& method, std::size_t query_length);

/// -subject_besthit. Takes one pair's alignments, the best first.
void keep_best_of_pair(std::vector<hsp>& alignments, const search_method& method, std::size_t query_length);

}  // namespace swsearch
