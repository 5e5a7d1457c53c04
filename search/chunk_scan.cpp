#include "search/chunk_scan.hpp"

#include <algorithm>
#include <cstdlib>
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
auto rank(const pair_hit& hit) {
    const int frame = hit.query_frame * hit.target_frame;
    return std::tuple(-hit.score, frame < 0, std::abs(frame), hit.window.begin);
}

}  // namespace

chunk_scan::chunk_scan(const io::sequence_chunk& chunk, const query_batch& batch, const reading& targets)
    : chunk_(chunk), batch_(batch), parts_(1) {
    if (!targets.translates() && chunk.residue_count <= least_part_letters) {
        parts_.front() = {.is_whole = true, .columns = chunk.residue_count};
        return;
    }
    const std::size_t part_letters =
        std::max(16 * batch.overlap, std::clamp(part_overlaps * batch.overlap, least_part_letters, most_part_letters));
    std::size_t room = part_letters;
    for (std::uint32_t target = 0; target < chunk.size(); ++target) {
        for (const int frame : targets.frames()) {
            const std::size_t length = targets.frame_length(chunk.residues[target].size(), frame);
            for (std::size_t done = 0; done < length;) {
                if (room < std::min(length - done, part_letters / 8) ||
                    parts_.back().segments.size() == most_part_segments) {
                    parts_.emplace_back();
                    room = part_letters;
                }
                const std::size_t fresh = std::min(length - done, room);
                const letter_range range{.begin = static_cast<std::uint32_t>(done - std::min(done, batch.overlap)),
                                         .end = static_cast<std::uint32_t>(done + fresh)};
                parts_.back().segments.push_back({.target = target, .frame = frame, .range = range});
                parts_.back().columns += fresh;
                done += fresh;
                room -= fresh;
            }
        }
    }
}

void part_plan::read(std::span<const std::string_view> residues, const reading& frames, scan_input& input) const {
    if (is_whole) {
        input.targets.assign(residues.begin(), residues.end());
    }
    for (const auto [target, frame, range] : segments) {
        const std::string_view source = frames.source(residues[target].size(), frame, range).of(residues[target]);
        input.targets.push_back(
            frames.is_verbatim(frame) ? source : input.translations.emplace_back(frames.read(source, frame)));
    }
}

bool chunk_scan::add(std::size_t part, std::span<const found_pair> pairs) {
    hits_.reserve(hits_.size() + pairs.size());
    for (const found_pair& pair : pairs) {
        const auto from = parts_[part].is_whole ? part_plan::segment{.target = pair.target, .frame = 1, .range = {}}
                                                : parts_[part].segments[pair.target];
        hits_.push_back({.query = batch_.frames[pair.query].query,
                         .target = from.target,
                         .score = pair.score,
                         .query_frame = static_cast<std::int8_t>(batch_.frames[pair.query].frame),
                         .target_frame = static_cast<std::int8_t>(from.frame),
                         .window = {from.range.begin + pair.window.begin, from.range.begin + pair.window.end}});
    }
    return ++parts_added_ == parts_.size();
}

std::vector<pair_hit> chunk_scan::best() && {
    const auto same_query = [](query_frame a, query_frame b) { return a.query == b.query; };
    if (parts_.front().is_whole && std::ranges::adjacent_find(batch_.frames, same_query) == batch_.frames.end()) {
        return std::move(hits_);
    }
    std::vector<std::vector<pair_hit>> by_query(batch_.size);
    for (const pair_hit& hit : std::exchange(hits_, {})) {
        by_query[hit.query].push_back(hit);
    }
    std::vector<pair_hit> kept;
    std::vector<std::size_t> place(chunk_.size(), SIZE_MAX);  // of the latest hit of each target
    for (const std::vector<pair_hit>& hits : by_query) {
        for (const pair_hit& hit : hits) {
            std::size_t& at = place[hit.target];
            if (at == SIZE_MAX || kept[at].query != hit.query) {
                at = kept.size();
                kept.push_back(hit);
            } else if (rank(hit) < rank(kept[at])) {
                kept[at] = hit;
            }
        }
    }
    return kept;
}

}  // namespace swsearch
