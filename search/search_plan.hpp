#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "search/query/batches.hpp"
#include "search/query/method.hpp"
#include "search/query/queries.hpp"
#include "search/ranking.hpp"

namespace swsearch {

/// All that is settled before the first task. It shares the queries' storage.
struct search_plan {
    /// `sample` is the start of the database. Without `asked`, every score is wanted and no hits.
    search_plan(const query_set& all, const io::sequence_chunk& sample, const search_settings& chosen,
                std::optional<io::report_needs> asked, engine& machine, observer& listener);

    /// Whether a raw score passes the limit on E-values, or in a database that is not whole, still may.
    [[nodiscard]] bool passes(int score, pair_lengths lengths, database_size database) const {
        return !method.significance ||
               method.significance->evalue(score, lengths, database) <= settings.limits.evalue_limit();
    }

    search_settings settings;
    std::optional<io::report_needs> needs;
    search_method method;
    ranking order;
    int min_score;  ///< in the kernels' points; no lower one passes the limits
    bool aligns;    ///< whether the sink or a limit needs alignments
    std::string query_name;
    std::size_t queries_of_all_shards;
    io::sequence_chunk queries;  ///< of this shard
    query_batches batches;
};

}  // namespace swsearch
