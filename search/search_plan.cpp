#include "search/search_plan.hpp"

#include <algorithm>

#include "search/query/mode.hpp"

namespace swsearch {
namespace {

/// An alignment scores at least as much as any part of it does.
int least_reported_score(const hit_limits& limits, const search_method& method) {
    std::int64_t match = INT32_MAX;
    for (const char base : {'A', 'C', 'G', 'T', 'U'}) {
        match = std::min<std::int64_t>(match, method.scheme.matrix.by_letter(base, base));
    }
    const std::int64_t asked = std::int64_t{limits.min_score} * method.shown.score_unit;
    return static_cast<int>(std::min<std::int64_t>(INT32_MAX, std::max(asked, match * limits.min_identical_run)));
}

io::sequence_chunk queries_to_search(const io::sequence_chunk& all, io::search_mode mode, portion shard) {
    if (has_nucleotide_queries(mode)) {
        require_nucleotides(all, mode);
    }
    return shard.count > 1 ? shard_of(all, shard) : all;
}

}  // namespace

search_plan::search_plan(const query_set& all, const io::sequence_chunk& sample, const search_settings& chosen,
                         std::optional<io::report_needs> asked, engine& machine, observer& listener)
    : settings(chosen),
      needs(asked),
      // The mode is told from the queries of all shards, so that they agree.
      method(choose_method(settle_mode(chosen.scoring.mode, all.records, sample, listener), chosen, asked, machine,
                           listener)),
      order(settings.limits, method),
      min_score(least_reported_score(settings.limits, method)),
      aligns(asked && (asked->alignments || chosen.limits.composition || chosen.limits.has_further_alignments() ||
                       chosen.limits.has_shape_limits() || chosen.limits.culling_limit > 0)),
      query_name(all.name),
      queries_of_all_shards(all.records.size()),
      queries(queries_to_search(all.records, method.mode, chosen.shard)),
      batches(queries, query_name, method, aligns && chosen.limits.max_hits >= 100) {}

}  // namespace swsearch
