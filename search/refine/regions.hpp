// The parts of a pair that are aligned, each on its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "align_kernels/cpu/simd.hpp"
#include "search/refine/query_result.hpp"
#include "search/scan/candidate_list.hpp"
#include "search/search_plan.hpp"

namespace swsearch {

/// Windows of one frame that overlap, joined. No alignment that counts runs from one region into another, so the boxes
/// of one do not matter to the rest.
struct region {
    std::uint32_t query;  ///< within its batch
    std::size_t pair;     ///< its candidate's place among the query's
    const kept_target* target;
    scored_window extent;
    int least_score;
    std::vector<hsp> alignments{};  ///< without statistics
};

/// Appends the regions that may hold one of the candidate's `most` best alignments. `model` has all that they share.
void add_regions(const candidate& found, region model, std::size_t most, std::vector<region>& regions);

/// About the cells that aligning it takes.
[[nodiscard]] double cost_of(const region& part, const query_batch& batch);

/// Finds the alignments of each, on this thread. A stop leaves them incomplete. Throws std::runtime_error for a pair
/// past the limit on memory.
void align_regions(std::span<region> regions, const query_batch& batch, const search_plan& plan,
                   const cpu::simd_kernels& simd, const std::stop_token& stop);

}  // namespace swsearch
