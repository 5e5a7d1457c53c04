#pragma once

#include <cstddef>
#include <memory>
#include <stop_token>

#include "search/database.hpp"
#include "search/method.hpp"
#include "search/queries.hpp"
#include "search/results/collector.hpp"

namespace swsearch {

/// All that is settled before the first task: the inputs, the method, and where scores go.
struct search_plan {
    /// Reads the queries and the start of the database.
    search_plan(const search_options& options, const io::reader_options& reading, io::output_file& out,
                observer& listener);

    io::sequence_chunk queries;  ///< of this shard
    std::size_t queries_of_all_shards;
    database_reader database;
    search_method method;
    query_batches batches;
    std::unique_ptr<collector> results;
};

}  // namespace swsearch
