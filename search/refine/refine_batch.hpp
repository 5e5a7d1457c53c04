// Candidates become results: statistics, rank and limits, and then alignments for the hits that remain.
#pragma once

#include <future>
#include <stop_token>
#include <vector>

#include "search/engine/engine.hpp"
#include "search/refine/query_result.hpp"
#include "search/scan/candidate_table.hpp"

namespace swsearch {

struct refine_context {
    const search_plan& plan;
    const candidate_table& candidates;
    engine& machine;
    std::stop_token stop;  ///< leaves the results incomplete
};

/// Works on the engine's threads, which use the context until the future is ready. The batch must have met the whole
/// database, whose size this is.
[[nodiscard]] std::future<std::vector<query_result>> refine_batch(const refine_context& context,
                                                                  const query_batch& batch, database_size size);

}  // namespace swsearch
