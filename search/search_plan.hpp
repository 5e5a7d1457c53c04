#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "search/query/batches.hpp"
#include "search/query/method.hpp"
#include "search/query/queries.hpp"

namespace swsearch {

/// All that is settled before the first task. It shares the queries' storage.
struct search_plan {
    /// `sample` is the start of the database. Without `asked`, every score is wanted and no hits.
    search_plan(const query_set& all, const io::sequence_chunk& sample, const search_settings& chosen,
                std::optional<io::report_needs> asked, engine& machine, observer& listener);

    search_settings settings;
    std::optional<io::report_needs> needs;
    search_method method;
    std::string query_name;
    std::size_t queries_of_all_shards;
    io::sequence_chunk queries;  ///< of this shard
    query_batches batches;
};

}  // namespace swsearch
