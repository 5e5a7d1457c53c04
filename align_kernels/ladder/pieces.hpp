// Long targets are cut into overlapping pieces, so that many lanes can share one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch {

struct piece_shape {
    /// Pieces are shorter if there are few letters, and longer where the overlaps would add more than a seventh.
    std::size_t length;
    /// Pieces that run side by side. A few long targets are cut so as to fill whole groups.
    std::size_t group;
    /// Pairs of a query and a piece that keep the device busy. For fewer, pieces get as short as twice the overlap.
    std::size_t busy_pairs = 1;
    /// Whether the device keeps them. Overlaps are then rounded up to a power of two, so that other queries find the
    /// targets cut in the same way, and a few long targets are cut short, since a quick search waits for the longest.
    bool is_kept = false;

    /// The length for queries whose alignments span up to `overlap` letters, if there are many letters.
    [[nodiscard]] std::size_t length_for(std::size_t overlap) const { return std::max(8 * overlap, length); }
};

/// Pieces overlap by the longest span that an alignment can have, so a target's score is the best of its pieces'.
class target_pieces {
public:
    /// The list of targets must outlive this.
    target_pieces(std::span<const profile> queries, std::span<const std::string_view> targets, piece_shape shape);

    [[nodiscard]] std::span<const std::string_view> letters() const { return targets_.empty() ? whole_ : letters_; }
    [[nodiscard]] std::uint32_t target(std::uint32_t piece) const { return targets_.empty() ? piece : targets_[piece]; }
    [[nodiscard]] std::size_t targets() const { return whole_.size(); }
    [[nodiscard]] std::size_t target_length(std::uint32_t piece) const { return whole_[target(piece)].size(); }
    /// Whether a query may meet other pieces of the same target too.
    [[nodiscard]] bool is_cut(std::uint32_t piece) const {
        return piece >= first_added_ || letters()[piece].size() < target_length(piece);
    }
    [[nodiscard]] letter_range window(std::uint32_t piece) const {
        return {.begin = begin(piece), .end = static_cast<std::uint32_t>(begin(piece) + letters()[piece].size())};
    }

    /// Returns the new piece. What letters() gave before is no longer valid.
    std::uint32_t add(std::uint32_t target, letter_range window);

private:
    [[nodiscard]] std::uint32_t begin(std::uint32_t piece) const { return targets_.empty() ? 0 : begins_[piece]; }

    std::span<const std::string_view> whole_;  ///< the targets
    // These three are empty while the pieces are the targets.
    std::vector<std::string_view> letters_;
    std::vector<std::uint32_t> targets_;
    std::vector<std::uint32_t> begins_;
    std::size_t first_added_ = SIZE_MAX;
};

}  // namespace swsearch
