// The one stage that decides which alignments of which targets are reported, and in what order.
#pragma once

#include <cstdint>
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
};

enum class selection_use : std::uint8_t {
    /// The queries have met the whole database.
    report,
    /// To learn which candidates the scan can drop. The hits are all targets that have a place so far, even
    /// without an alignment to report, and `first_cut` is the next.
    thinning
};

/// A result for each query, or after a stop for none. It works on the pool's threads and waits for them. Unless the
/// database is whole, only what is sure to fail the limit on E-values does.
[[nodiscard]] std::vector<query_result> select_hits(const selection_context& context, const query_batch& batch,
                                                    std::span<const query_candidates> queries, database_size database,
                                                    selection_use use);

}  // namespace swsearch
