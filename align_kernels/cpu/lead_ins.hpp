// How far back the alignments reach that end in a high stretch of a long target.
//
// In theory that is the query's longest span, which for a protein is six times its length. But along a lead-in every
// path scores less than the floor. So no alignment crosses a *wall*: letters over which every path loses as much as the
// floor. Some hundreds of unrelated letters make one. A second wall before it leaves even the scores within the first
// as they are in the whole target, on which the limit on drops depends.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "align_kernels/cpu/simd.hpp"

namespace swsearch::cpu {

/// Those of one query must stand together. Leaves out the queries whose alignments span fewer letters.
[[nodiscard]] std::vector<std::span<lead_in>> lead_ins_by_query(std::span<lead_in> leads, std::size_t least_span);

/// As back_end::shorten, for one query's.
void shorten_lead_ins(std::span<lead_in> leads, const simd_kernels& simd);

/// The letters over which paths usually lose that much in a pair of long sequences, going by a few samples. It guides
/// only the speed, and is a multiple of 64.
[[nodiscard]] std::size_t usual_wall(const profile& query, std::string_view target, int loss, const simd_kernels& simd);

}  // namespace swsearch::cpu
