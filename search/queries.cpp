#include "search/queries.hpp"

#include <fmt/format.h>

#include <limits>

#include "io/error.hpp"

namespace swsearch {
namespace {

constexpr std::size_t longest_query = 10'000'000;
constexpr std::size_t most_residues = 2'000'000'000;

/// A batch is large enough to fill over a hundred GPU tiles, so that the last one's padding does not matter, and small
/// enough that all its scores for a chunk take 16 MB.
constexpr std::size_t batch_residues = std::size_t{1} << 18U;
constexpr std::size_t batch_queries = 512;

}  // namespace

io::sequence_chunk read_queries(const std::string& path, const substitution_matrix& matrix, observer& listener) {
    const auto reader = io::open_sequences(
        path, {.longest = longest_query, .warn = [&](const std::string& message) { listener.warn(message); }});
    io::sequence_chunk all;
    for (io::sequence_chunk chunk; (chunk = reader->next({})).size() > 0;) {
        all.storage.insert(all.storage.end(), chunk.storage.begin(), chunk.storage.end());
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            if (matrix.score_bound(chunk.residues[i]) > std::numeric_limits<int>::max()) {
                throw io::error(reader->name(), fmt::format("record '{}': its scores could pass the limit of 2^31 - 1",
                                                            io::id_of(chunk.headers[i])));
            }
            all.add(chunk.headers[i], chunk.residues[i]);
        }
        if (all.residue_count > most_residues) {
            throw io::error(reader->name(), "the queries together pass the limit of 2 billion residues");
        }
    }
    if (all.size() == 0) {
        listener.warn(reader->name() + ": there are no queries, so the result is empty");
    }
    return all;
}

std::vector<query_batch> make_batches(const io::sequence_chunk& queries) {
    std::vector<query_batch> batches;
    for (std::size_t first = 0, end = 0; first < queries.size(); first = end) {
        std::size_t residues = 0;
        while (end < queries.size() && end - first < batch_queries && residues < batch_residues) {
            residues += queries.residues[end++].size();
        }
        batches.push_back({.first = first,
                           .residues = std::span(queries.residues).subspan(first, end - first),
                           .residue_count = residues});
    }
    return batches;
}

}  // namespace swsearch
