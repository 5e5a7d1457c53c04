#include "search/plan/queries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "io/error.hpp"
#include "search/database/file_database.hpp"

namespace swsearch {

void query_set::add(io::stacked_alignment alignment) {
    const auto& kept = alignments.emplace_back(std::make_shared<const io::stacked_alignment>(std::move(alignment)));
    records.add(kept->header, kept->query);
    records.storage.push_back(kept);
}

query_set read_queries(const std::vector<std::string>& paths, observer& listener) {
    // They outlive any watch on their files, so they are copied.
    return read_queries_of(file_database(paths, false), listener);
}

query_set read_queries_of(const database& source, observer& listener) {
    const auto reader =
        source.open({.longest = longest_query, .warn = [&](const std::string& message) { listener.warn(message); }});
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

query_set read_aligned_queries(const std::vector<std::string>& paths, observer& listener, const std::string* contents) {
    query_set all{.name = fmt::format("{}", fmt::join(paths, ", ")), .records = {}};
    const io::reader_options options{.longest = longest_query,
                                     .warn = [&](const std::string& message) { listener.warn(message); },
                                     .contents = contents};
    for (const std::string& path : paths) {
        const std::size_t before = all.records.size();
        io::read_alignments(path, options, [&](io::stacked_alignment next) { all.add(std::move(next)); });
        if (all.records.size() == before) {
            listener.warn(path + ": the file has no alignments");
        }
    }
    return all;
}

query_set shard_of(const query_set& queries, portion shard) {
    if (shard.count == 1) {
        return queries;
    }
    const io::sequence_chunk& all = queries.records;
    query_set chosen{.name = queries.name, .records = {}};
    chosen.records.storage = all.storage;
    std::uint64_t before = 0;
    for (std::size_t query = 0; query < all.size(); before += all.residues[query++].size()) {
        // A query goes where its middle falls.
        if ((2 * before + all.residues[query].size()) * shard.count / (2 * all.residue_count) == shard.index) {
            chosen.records.add(all.headers[query], all.residues[query]);
            if (!queries.alignments.empty()) {
                chosen.alignments.push_back(queries.alignments[query]);
            }
        }
    }
    return chosen;
}

}  // namespace swsearch
