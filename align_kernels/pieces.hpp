// Long targets are cut into overlapping pieces, so that many lanes can share one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "align_kernels/scanner.hpp"

namespace swsearch {

struct piece_shape {
    /// Pieces are shorter if there are few letters, and longer where the overlaps would add more than a seventh.
    std::size_t length;
    /// Pieces that run side by side. A few long targets are cut so as to fill whole groups.
    std::size_t group;
};

/// Pieces overlap by the longest span that an alignment can have, so a target's score is the best of its pieces'.
class target_pieces {
public:
    target_pieces() = default;
    target_pieces(const scan_request& request, piece_shape shape);

    [[nodiscard]] const std::vector<std::string_view>& letters() const { return letters_; }

    /// Turns pairs of a query and a piece into pairs of a query and a window of a target.
    [[nodiscard]] std::vector<found_pair> locate(const std::vector<scored_pair>& pairs) const;

private:
    std::vector<std::string_view> letters_;
    std::vector<std::uint32_t> targets_;
    std::vector<std::uint32_t> begins_;
};

/// Some of a request's queries against some of its pieces, by index.
struct pair_grid {
    std::vector<std::uint32_t> queries;
    std::vector<std::uint32_t> pieces;

    [[nodiscard]] static pair_grid whole(std::size_t queries, std::size_t pieces);
};

}  // namespace swsearch
