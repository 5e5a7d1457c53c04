#include "search/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/error.hpp"

namespace swsearch {
namespace {

/// A batch is large enough to fill over a hundred GPU tiles, so that the last one's padding does not matter, and small
/// enough that all its scores for a chunk take 16 MB.
constexpr std::size_t batch_letters = std::size_t{1} << 18U;
constexpr std::size_t late_batch_letters = 60'000;
constexpr std::size_t batch_frames = 512;

}  // namespace

io::sequence_chunk read_queries(const std::string& path, observer& listener) {
    const auto reader = io::open_sequences(
        path, {.longest = longest_query, .warn = [&](const std::string& message) { listener.warn(message); }});
    io::sequence_chunk all;
    for (io::sequence_chunk chunk; (chunk = reader->next({})).size() > 0;) {
        std::size_t next = 0;
        all.take_from(chunk, next, {.sequences = SIZE_MAX, .bytes = SIZE_MAX});
        if (all.residue_count > most_query_residues) {
            throw io::error(reader->name(), "the queries together pass the limit of 2 billion residues");
        }
    }
    if (all.size() == 0) {
        listener.warn(reader->name() + ": there are no queries, so the result is empty");
    }
    return all;
}

io::sequence_chunk shard_of(const io::sequence_chunk& queries, share shard) {
    io::sequence_chunk part;
    part.storage = queries.storage;
    std::uint64_t before = 0;
    for (std::size_t query = 0; query < queries.size(); before += queries.residues[query++].size()) {
        // A query goes where its middle falls.
        if ((2 * before + queries.residues[query].size()) * shard.count / (2 * queries.residue_count) == shard.index) {
            part.add(queries.headers[query], queries.residues[query]);
        }
    }
    return part;
}

std::vector<int> query_batch::for_frames(std::span<const int> for_queries) const {
    std::vector<int> values(frames.size());
    std::ranges::transform(frames, values.begin(), [&](query_frame frame) { return for_queries[frame.query]; });
    return values;
}

/// Checkpoints count by batch, so a change to where batches end needs a new version of their format.
query_batches::query_batches(const io::sequence_chunk& queries, const search_method& method,
                             const search_options& options) {
    // The GPUs are idle while the last batch's hits are aligned, so if they are many, the last batches are smaller.
    const bool tapers = options.report && options.report->needs().alignments && options.filter.max_hits >= 100;
    const std::size_t all_letters =
        queries.residue_count * method.queries.frames().size() / (method.queries.translates() ? 3 : 1);
    std::size_t most_letters = 0;
    for (std::size_t query = 0; query < queries.size(); ++query) {
        if (batches_.empty() || batches_.back().letter_count >= most_letters ||
            batches_.back().letters.size() >= batch_frames || batches_.back().size >= batch_frames) {
            batches_.emplace_back().first = query;
            const std::size_t left = all_letters - letter_count_;
            most_letters = tapers && left < batch_letters + late_batch_letters
                               ? 1 + left / std::max<std::size_t>(1, left / late_batch_letters)
                               : batch_letters;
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
                throw io::error(options.query_path,
                                fmt::format("record '{}': its scores could pass the limit of 2^31 - 1",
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
