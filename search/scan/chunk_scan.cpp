#include "search/scan/chunk_scan.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace swsearch {
namespace {

/// A GPU runs only eight kernels at once, so each part must give it some 250 pieces, as far as these bounds allow.
constexpr std::size_t part_overlaps = 2048;
constexpr std::size_t least_part_letters = std::size_t{16} << 20U;
constexpr std::size_t most_part_letters = std::size_t{64} << 20U;
/// Bounds a task's scores, which six frames would multiply.
constexpr std::size_t most_part_segments = 16'384;

/// Lower is better: the score, then the frames in their order, then the earlier window.
auto rank(const framed_pair& pair) {
    return std::tuple(-pair.score, frame_order(pair.query_frame * pair.target_frame), pair.window.begin);
}

void sort_by_pair(std::vector<framed_pair>& pairs) {
    std::ranges::sort(pairs, {},
                      [](const framed_pair& pair) { return std::tuple(pair.query, pair.target, rank(pair)); });
}

/// Leaves the best of each query and target, among the pairs from `first` on.
void keep_best(std::vector<framed_pair>& pairs, std::size_t first, std::size_t queries, std::size_t targets) {
    if (first == pairs.size()) {
        return;
    }
    std::vector<std::vector<framed_pair>> by_query(queries);
    for (const framed_pair& pair : std::span(pairs).subspan(first)) {
        by_query[pair.query].push_back(pair);
    }
    pairs.resize(first);
    std::vector<std::size_t> place(targets, SIZE_MAX);  // of the latest pair of each target
    for (const std::vector<framed_pair>& rivals : by_query) {
        for (const framed_pair& pair : rivals) {
            std::size_t& at = place[pair.target];
            if (at == SIZE_MAX || pairs[at].query != pair.query) {
                at = pairs.size();
                pairs.push_back(pair);
            } else if (rank(pair) < rank(pairs[at])) {
                pairs[at] = pair;
            }
        }
    }
}

std::vector<chunk_part> cut_into_parts(const io::sequence_chunk& chunk, const query_batch& batch,
                                       const frame_set& targets) {
    if (!targets.translates() && chunk.residue_count <= least_part_letters) {
        return {{.is_whole = true, .columns = chunk.residue_count}};
    }
    std::vector<chunk_part> parts(1);
    const std::size_t part_letters =
        std::max(16 * batch.overlap, std::clamp(part_overlaps * batch.overlap, least_part_letters, most_part_letters));
    std::size_t room = part_letters;
    for (std::uint32_t target = 0; target < chunk.size(); ++target) {
        for (const int frame : targets.frames()) {
            const std::size_t length = targets.frame_length(chunk.residues[target].size(), frame);
            for (std::size_t done = 0; done < length;) {
                if (room < std::min(length - done, part_letters / 8) ||
                    parts.back().segments.size() == most_part_segments) {
                    parts.emplace_back();
                    room = part_letters;
                }
                const std::size_t fresh = std::min(length - done, room);
                const letter_range range{.begin = static_cast<std::uint32_t>(done - std::min(done, batch.overlap)),
                                         .end = static_cast<std::uint32_t>(done + fresh)};
                parts.back().segments.push_back({.target = target, .frame = frame, .range = range});
                parts.back().columns += fresh;
                done += fresh;
                room -= fresh;
            }
        }
    }
    return parts;
}

}  // namespace

target_letters chunk_part::read(std::span<const std::string_view> residues, const frame_set& frames) const {
    target_letters letters;
    if (is_whole) {
        letters.whole = residues;
    }
    for (const auto [target, frame, range] : segments) {
        const std::string_view source = frames.source(residues[target].size(), frame, range).of(residues[target]);
        letters.segments.push_back(
            frames.is_verbatim(frame) ? source : letters.translations.emplace_back(frames.read(source, frame)));
    }
    return letters;
}

chunk_scan::chunk_scan(const io::sequence_chunk& chunk, const query_batch& batch, const frame_set& targets,
                       bool every_window)
    : chunk_(chunk),
      batch_(batch),
      every_window_(every_window),
      parts_(cut_into_parts(chunk, batch, targets)),
      found_(parts_.size()) {}

void chunk_scan::take(std::size_t part, std::span<const found_pair> pairs) {
    const chunk_part& plan = parts_[part];
    std::vector<framed_pair>& found = found_[part] = {};
    found.reserve(pairs.size());
    for (const found_pair& pair : pairs) {
        const auto from = plan.is_whole ? chunk_part::segment{.target = pair.target, .frame = 1, .range = {}}
                                        : plan.segments[pair.target];
        found.push_back({.query = batch_.frames[pair.query].query,
                         .target = from.target,
                         .score = pair.score,
                         .query_frame = static_cast<std::int8_t>(batch_.frames[pair.query].frame),
                         .target_frame = static_cast<std::int8_t>(from.frame),
                         .window = {from.range.begin + pair.window.begin, from.range.begin + pair.window.end},
                         .rows = pair.rows,
                         .has_seeds = pair.has_seeds});
    }
    if (every_window_) {
        sort_by_pair(found);
        return;
    }
    const auto same_query = [](query_frame a, query_frame b) { return a.query == b.query; };
    const bool one_frame =
        plan.is_whole && std::ranges::adjacent_find(batch_.frames, same_query) == batch_.frames.end();
    const auto rivals = std::ranges::partition(found, [&](const framed_pair& pair) {
        return one_frame && pair.window.size() == chunk_.residues[pair.target].size();
    });
    keep_best(found, found.size() - rivals.size(), batch_.size, chunk_.size());
}

std::vector<framed_pair> chunk_scan::pairs() && {
    std::vector<framed_pair> all = std::move(found_.front());
    for (const std::vector<framed_pair>& more : std::span(found_).subspan(1)) {
        all.insert(all.end(), more.begin(), more.end());
    }
    if (parts() > 1) {
        every_window_ ? sort_by_pair(all) : keep_best(all, 0, batch_.size, chunk_.size());
    }
    return all;
}

}  // namespace swsearch
