// Candidates become results: rank and limits, and alignments for the pairs that these depend on or leave.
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

/// The hits of some queries in the part of the database that they have met, before the limits on identity and
/// coverage. It waits for the engine's threads. After a stop it is empty.
[[nodiscard]] std::vector<query_result> best_so_far(const refine_context& context, query_selection queries,
                                                    database_size so_far);

}  // namespace swsearch
