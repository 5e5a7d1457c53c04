// The one stage that decides which alignments of which targets are reported, and in what order.
#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "align_kernels/cpu/thread_pool.hpp"
#include "search/align/aligner.hpp"
#include "search/scan/candidate_table.hpp"
#include "search/select/sink.hpp"

namespace swsearch {

struct selection_context {
    const search_plan& plan;
    aligner& alignments;
    cpu::thread_pool& threads;
    std::stop_token stop;
    /// How many groups of queries may be decided at once, so that some are judged while others are being aligned.
    std::size_t most_groups = 1;
};

// These two work on the pool's threads and wait for them. They give an answer for each query, or after a stop for none.

/// For queries that have met the whole database.
[[nodiscard]] std::vector<query_result> select_hits(const selection_context& context, const query_batch& batch,
                                                    std::span<const query_candidates> queries, database_size database);

/// For queries that are still being scanned: aligns and judges the candidates that have a place so far. Unless the
/// database is whole, only what is sure to fail the limit on E-values does.
[[nodiscard]] std::vector<list_verdict> review(const selection_context& context, const query_batch& batch,
                                               std::span<const query_candidates> queries, database_size database);

}  // namespace swsearch
