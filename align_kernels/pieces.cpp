#include "align_kernels/pieces.hpp"

#include <algorithm>
#include <bit>

namespace swsearch {

namespace {

std::size_t piece_length(std::span<const std::string_view> targets, piece_shape shape, std::size_t overlap) {
    std::size_t letters = 0;
    for (const std::string_view target : targets) {
        letters += target.size();
    }
    const std::size_t length = std::max(8 * overlap, std::min(shape.length, letters / 64));
    const std::size_t pieces = letters / (length - overlap) / shape.group * shape.group;
    // Each target may leave one piece partly filled.
    return pieces >= 4 * targets.size() ? letters / (pieces - targets.size()) + overlap : length;
}

}  // namespace

target_pieces::target_pieces(std::span<const profile> queries, std::span<const std::string_view> targets,
                             piece_shape shape) {
    std::size_t overlap = 0;
    for (const profile& query : queries) {
        overlap = std::max(overlap, query.longest_span());
    }
    overlap = shape.is_coarse ? std::bit_ceil(overlap) : overlap;
    const std::size_t length = piece_length(targets, shape, overlap);
    if (std::ranges::all_of(targets, [length](std::string_view target) { return target.size() <= length; })) {
        whole_ = targets;
        return;
    }
    letters_.reserve(targets.size());
    targets_.reserve(targets.size());
    begins_.reserve(targets.size());
    for (std::uint32_t target = 0; target < targets.size(); ++target) {
        const std::string_view whole = targets[target];
        for (std::size_t begin = 0, end = 0; end < whole.size(); begin += length - overlap) {
            end = begin + length;
            letters_.push_back(whole.substr(begin, length));
            targets_.push_back(target);
            begins_.push_back(static_cast<std::uint32_t>(begin));
        }
    }
}

}  // namespace swsearch
