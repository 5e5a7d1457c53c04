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
constexpr std::size_t batch_letters = std::size_t{1} << 18U;
constexpr std::size_t batch_frames = 512;

}  // namespace

io::sequence_chunk read_queries(const std::string& path, observer& listener) {
    const auto reader = io::open_sequences(
        path, {.longest = longest_query, .warn = [&](const std::string& message) { listener.warn(message); }});
    io::sequence_chunk all;
    for (io::sequence_chunk chunk; (chunk = reader->next({})).size() > 0;) {
        std::size_t next = 0;
        all.take_from(chunk, next, {.sequences = SIZE_MAX, .bytes = SIZE_MAX});
        if (all.residue_count > most_residues) {
            throw io::error(reader->name(), "the queries together pass the limit of 2 billion residues");
        }
    }
    if (all.size() == 0) {
        listener.warn(reader->name() + ": there are no queries, so the result is empty");
    }
    return all;
}

query_batches::query_batches(const io::sequence_chunk& queries, const search_method& method, const std::string& name) {
    for (std::size_t query = 0; query < queries.size(); ++query) {
        if (batches_.empty() || batches_.back().letter_count >= batch_letters ||
            batches_.back().letters.size() >= batch_frames || batches_.back().size >= batch_frames) {
            batches_.emplace_back().first = query;
        }
        query_batch& batch = batches_.back();
        const std::string_view source = queries.residues[query];
        for (const int frame : method.queries.frames()) {
            const auto length = static_cast<std::uint32_t>(method.queries.frame_length(source.size(), frame));
            if (length == 0) {
                continue;
            }
            std::string_view letters = method.queries.source(source.size(), frame, {0, length}).of(source);
            if (!method.queries.is_verbatim(frame)) {
                letters = derived_.emplace_back(method.queries.read(letters, frame));
            }
            if (method.scheme.matrix.score_bound(letters) > std::numeric_limits<int>::max()) {
                throw io::error(name, fmt::format("record '{}': its scores could pass the limit of 2^31 - 1",
                                                  io::id_of(queries.headers[query])));
            }
            batch.frames.push_back({.query = static_cast<std::uint32_t>(batch.size), .frame = frame});
            batch.letters.push_back(letters);
            batch.letter_count += length;
            batch.overlap = std::max(batch.overlap, method.scheme.longest_span(letters));
            letter_count_ += length;
        }
        ++batch.size;
    }
}

}  // namespace swsearch
