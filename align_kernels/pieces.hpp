// Long targets are cut into overlapping pieces, so that many lanes can share one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "align_kernels/scanner.hpp"
#include "align_kernels/scoring.hpp"

namespace swsearch {

/// Pieces overlap by the longest span that an alignment can have, so a target's score is the best of its pieces'.
class target_pieces {
public:
    target_pieces() = default;
    /// Cuts into pieces of `length` letters, or longer ones where the overlaps would add more than a seventh.
    target_pieces(const scoring_scheme& scheme, const scan_request& request, std::size_t length);

    [[nodiscard]] const std::vector<std::string_view>& letters() const { return letters_; }

    /// Turns scores of pieces into scores of targets.
    [[nodiscard]] std::vector<scored_pair> join(std::vector<scored_pair> pairs) const;

private:
    std::vector<std::string_view> letters_;
    std::vector<std::uint32_t> targets_;
    bool any_cut_ = false;
};

/// Some of a request's queries against some of its pieces, by index.
struct scan_block {
    std::vector<std::uint32_t> queries;
    std::vector<std::uint32_t> pieces;

    [[nodiscard]] static scan_block whole(std::size_t queries, std::size_t pieces);
};

}  // namespace swsearch
