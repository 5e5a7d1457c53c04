// The cells that count where words are rare.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string_view>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch::cpu {

using tile_taker = std::function<void(tile_place, const tile_mask&)>;

/// Finds the cells of the pair's words, and those that a path from a word or to a word reaches without a stretch below
/// -max_drop. `take` gets their tiles in the order of a sweep, with points outside the matrix among the cells. The time
/// follows their number and the sequences' lengths. A stop leaves them incomplete. Throws std::length_error if it needs
/// more than `most_bytes` itself.
void find_reach_of_words(const profile& query, std::string_view target, const alignment_rules& rules,
                         const simd_kernels& simd, std::size_t most_bytes, const tile_taker& take,
                         const std::stop_token& stop);

}  // namespace swsearch::cpu
