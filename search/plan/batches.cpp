#include "search/plan/batches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "io/error.hpp"

namespace swsearch {
namespace {

/// A batch is large enough to fill over a hundred GPU tiles, so that the last one's padding does not matter, and small
/// enough that all its scores for a chunk take 16 MB.
constexpr std::size_t batch_letters = std::size_t{1} << 18U;
constexpr std::size_t late_batch_letters = 60'000;
constexpr std::size_t worded_batch_letters = std::size_t{1} << 24U;
constexpr std::size_t batch_frames = 512;

/// The most letters of a target that an alignment can span which matters.
std::size_t overlap_for(const profile& query, fit_rule fit) {
    if (fit.has_whole_target()) {
        return INT32_MAX;
    }
    // The best fit may score below 0, but no less than one gap for all of the query does.
    const gap_costs gaps = query.scheme().gaps;
    return query.longest_span() + (fit.is_local() ? 0 : query.size() + gaps.open / gaps.extend + 1);
}

}  // namespace

std::vector<int> query_batch::for_frames(std::span<const int> for_queries) const {
    std::vector<int> values(frames.size());
    std::ranges::transform(frames, values.begin(), [&](query_frame frame) { return for_queries[frame.query]; });
    return values;
}

const profile& query_batch::profile_of(query_frame wanted) const {
    const auto own = std::ranges::equal_range(frames, wanted.query, {}, &query_frame::query);
    return profiles[std::ranges::find(own, wanted.frame, &query_frame::frame) - frames.begin()];
}

/// Checkpoints count by batch, so a change to where batches end needs a new version of their format.
query_batches::query_batches(const io::sequence_chunk& queries, std::span<const position_scores> own_rows,
                             const std::string& name, const search_method& method, fit_rule fit, batch_sizes sizes) {
    const std::size_t all_letters =
        queries.residue_count * method.queries.frames().size() / (method.queries.translates() ? 3 : 1);
    std::size_t most_letters = 0;
    for (std::size_t query = 0; query < queries.size(); ++query) {
        if (batches_.empty() || batches_.back().letter_count >= most_letters ||
            batches_.back().frames.size() >= batch_frames || batches_.back().size >= batch_frames) {
            batches_.push_back({.number = batches_.size(), .first = query});
            const std::size_t left = all_letters - letter_count_;
            most_letters = sizes == batch_sizes::for_words ? worded_batch_letters
                           : sizes == batch_sizes::smaller_last && left < batch_letters + late_batch_letters
                               ? 1 + left / std::max<std::size_t>(1, left / late_batch_letters)
                               : batch_letters;
        }
        query_batch& batch = batches_.back();
        const std::string_view source = queries.residues[query];
        if (std::cmp_less_equal(source.size(), fit.max_edits)) {
            throw io::error(name, fmt::format("record '{}': its {} bases would fit anywhere with --max-edits {}",
                                              io::id_of(queries.headers[query]), source.size(), fit.max_edits));
        }
        for (const int frame : method.queries.frames()) {
            const auto length = static_cast<std::uint32_t>(method.queries.frame_length(source.size(), frame));
            if (length == 0) {
                continue;
            }
            std::string_view letters = method.queries.source(source.size(), frame, {0, length}).of(source);
            if (!method.queries.is_verbatim(frame)) {
                letters = derived_.emplace_back(method.queries.read(letters, frame));
            }
            const bool has_own = !own_rows.empty() && own_rows[query];
            const profile& rows = batch.profiles.emplace_back(
                method.scheme, letters, has_own ? std::span(*own_rows[query]) : std::span<const score_row>());
            if (rows.perfect_score() > std::numeric_limits<int>::max()) {
                throw io::error(name, fmt::format("record '{}': its scores could pass the limit of 2^31 - 1",
                                                  io::id_of(queries.headers[query])));
            }
            batch.frames.push_back({.query = static_cast<std::uint32_t>(batch.size), .frame = frame});
            batch.letter_count += length;
            batch.overlap = std::max(batch.overlap, overlap_for(rows, fit));
            letter_count_ += length;
        }
        ++batch.size;
    }
}

}  // namespace swsearch
