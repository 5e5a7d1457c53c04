#include "search/search_plan.hpp"

#include "search/query/mode.hpp"

namespace swsearch {
namespace {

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
      aligns(asked && (asked->alignments || chosen.limits.composition || chosen.limits.has_further_alignments() ||
                       chosen.limits.has_shape_limits())),
      query_name(all.name),
      queries_of_all_shards(all.records.size()),
      queries(queries_to_search(all.records, method.mode, chosen.shard)),
      batches(queries, query_name, method, aligns && chosen.limits.max_hits >= 100) {}

}  // namespace swsearch
