#include "search/search_plan.hpp"

#include <fmt/format.h>

#include "search/mode.hpp"
#include "search/results/hit_table.hpp"
#include "search/results/score_table.hpp"

namespace swsearch {
namespace {

/// The mode is inferred from all queries, so that shards agree on it. Then only the shard's are kept.
search_method settle_method(const search_options& options, io::sequence_chunk& queries,
                            const io::sequence_chunk& targets, observer& listener) {
    const io::program mode = options.scoring.mode ? *options.scoring.mode : infer_mode(queries, targets);
    if (!options.scoring.mode) {
        listener.note(fmt::format("the inputs look like a {} search; --mode chooses another", io::name_of(mode)));
    }
    search_method method = choose_method(options, mode, listener);
    if (has_nucleotide_queries(mode)) {
        require_nucleotides(queries, mode);
    }
    if (options.shard.count > 1) {
        queries = shard_of(queries, options.shard);
    }
    return method;
}

}  // namespace

search_plan::search_plan(const search_options& options, const io::reader_options& reading, io::output_file& out,
                         observer& listener)
    : queries(options.queries != nullptr ? *options.queries : read_queries(options.query_path, listener)),
      queries_of_all_shards(queries.size()),
      database(options.database != nullptr ? database_reader(*options.database)
                                           : database_reader(options.database_paths, reading)),
      method(settle_method(options, queries, database.sample(), listener)),
      batches(queries, method, options) {
    if (options.report) {
        results = std::make_unique<hit_table>(options, method, queries, queries_of_all_shards, out, listener);
    } else {
        results =
            std::make_unique<score_table>(queries.size(), options.score_matrix ? io::score_matrix(out, queries.size())
                                                                               : io::score_lines(out, queries.headers));
    }
}

}  // namespace swsearch
