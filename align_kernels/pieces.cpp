#include "align_kernels/pieces.hpp"

#include <algorithm>
#include <numeric>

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

target_pieces::target_pieces(const scan_request& request, piece_shape shape) {
    std::size_t overlap = 0;
    for (const profile& query : request.queries) {
        overlap = std::max(overlap, query.longest_span());
    }
    const std::size_t length = piece_length(request.targets, shape, overlap);
    letters_.reserve(request.targets.size());
    for (std::uint32_t target = 0; target < request.targets.size(); ++target) {
        const std::string_view whole = request.targets[target];
        for (std::size_t begin = 0, end = 0; end < whole.size(); begin += length - overlap) {
            end = begin + length;
            letters_.push_back(whole.substr(begin, length));
            targets_.push_back(target);
            begins_.push_back(static_cast<std::uint32_t>(begin));
        }
    }
}

std::vector<found_pair> target_pieces::locate(const std::vector<scored_pair>& pairs) const {
    std::vector<found_pair> located;
    located.reserve(pairs.size());
    for (const auto [query, piece, score] : pairs) {
        const std::uint32_t begin = begins_[piece];
        located.push_back({{.query = query, .target = targets_[piece], .score = score},
                           {.begin = begin, .end = static_cast<std::uint32_t>(begin + letters_[piece].size())}});
    }
    return located;
}

pair_grid pair_grid::whole(std::size_t queries, std::size_t pieces) {
    pair_grid block{.queries = std::vector<std::uint32_t>(queries), .pieces = std::vector<std::uint32_t>(pieces)};
    std::iota(block.queries.begin(), block.queries.end(), 0U);
    std::iota(block.pieces.begin(), block.pieces.end(), 0U);
    return block;
}

}  // namespace swsearch
