#include "align_kernels/pieces.hpp"

#include <algorithm>
#include <numeric>

namespace swsearch {

target_pieces::target_pieces(const scoring_scheme& scheme, const scan_request& request, std::size_t length) {
    std::size_t overlap = 0;
    for (const std::string_view query : request.queries) {
        overlap = std::max(overlap, scheme.longest_span(query));
    }
    length = std::max(length, 8 * overlap);

    letters_.reserve(request.targets.size());
    targets_.reserve(request.targets.size());
    for (std::uint32_t target = 0; target < request.targets.size(); ++target) {
        std::string_view rest = request.targets[target];
        for (; rest.size() > length; rest.remove_prefix(length - overlap)) {
            letters_.push_back(rest.substr(0, length));
            any_cut_ = true;
        }
        letters_.push_back(rest);
        targets_.resize(letters_.size(), target);
    }
}

std::vector<scored_pair> target_pieces::join(std::vector<scored_pair> pairs) const {
    if (!any_cut_) {
        return pairs;
    }
    const auto is_whole = [this](const scored_pair& pair) {
        return (pair.target == 0 || targets_[pair.target - 1] != targets_[pair.target]) &&
               (pair.target + 1 == targets_.size() || targets_[pair.target + 1] != targets_[pair.target]);
    };
    const auto parts = std::partition(pairs.begin(), pairs.end(), is_whole);
    for (scored_pair& pair : pairs) {
        pair.target = targets_[pair.target];
    }
    std::sort(parts, pairs.end(), std::greater{});
    const auto same_pair = [](const scored_pair& a, const scored_pair& b) {
        return a.query == b.query && a.target == b.target;
    };
    pairs.erase(std::unique(parts, pairs.end(), same_pair), pairs.end());
    return pairs;
}

scan_block scan_block::whole(std::size_t queries, std::size_t pieces) {
    scan_block block{.queries = std::vector<std::uint32_t>(queries), .pieces = std::vector<std::uint32_t>(pieces)};
    std::iota(block.queries.begin(), block.queries.end(), 0U);
    std::iota(block.pieces.begin(), block.pieces.end(), 0U);
    return block;
}

}  // namespace swsearch
