#include "search/query/queries.hpp"

#include "io/error.hpp"
#include "search/database/file_database.hpp"

namespace swsearch {

query_set read_queries(const std::vector<std::string>& paths, observer& listener) {
    const file_database files(paths);
    const auto reader =
        files.open({.longest = longest_query, .warn = [&](const std::string& message) { listener.warn(message); }});
    io::sequence_chunk all;
    for (io::sequence_chunk chunk; (chunk = reader->next({})).size() > 0;) {
        all.append(chunk);
        if (all.residue_count > most_query_residues) {
            throw io::error(reader->name(), "the queries together pass the limit of 2 billion residues");
        }
    }
    if (all.size() == 0) {
        listener.warn(reader->name() + ": there are no queries, so the result is empty");
    }
    return {.name = reader->name(), .records = std::move(all)};
}

io::sequence_chunk shard_of(const io::sequence_chunk& queries, portion shard) {
    io::sequence_chunk chosen;
    chosen.storage = queries.storage;
    std::uint64_t before = 0;
    for (std::size_t query = 0; query < queries.size(); before += queries.residues[query++].size()) {
        // A query goes where its middle falls.
        if ((2 * before + queries.residues[query].size()) * shard.count / (2 * queries.residue_count) == shard.index) {
            chosen.add(queries.headers[query], queries.residues[query]);
        }
    }
    return chosen;
}

}  // namespace swsearch
