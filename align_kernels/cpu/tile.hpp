// A square of 64 × 64 cells, the unit in which the thin parts of a pair's matrix that lie around words are computed.
//
// Row i and column j are the point after i letters of the query and j of the target, so row and column 0 hold no cell.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cpu {

inline constexpr std::size_t tile_side = 64;

/// A word for each column, with a bit for each row.
using tile_mask = std::array<std::uint64_t, tile_side>;
using tile_line = std::array<std::int32_t, tile_side>;

/// In the order of a sweep, in which a tile comes after all that it depends on.
struct tile_place {
    std::uint32_t column;
    std::uint32_t strip;

    auto operator<=>(const tile_place&) const = default;
};

/// A tile's last column or row.
struct tile_edge {
    tile_line h{};
    tile_line gap{};  ///< the score of a gap that goes on into the next cell; at least 0

    bool operator==(const tile_edge&) const = default;
};

inline constexpr tile_edge zero_edge;

struct tile_work {
    gap_costs gaps;
    const std::array<const tile_line*, tile_side>& scores;  ///< of each column's rows
    const tile_mask& cells;                                 ///< those that are open, or where a flood starts
    const tile_edge& left;
    const tile_edge& above;
    int corner;
    tile_edge& right;
    tile_edge& below;
    tile_line* all_h = nullptr;  ///< if set, it gets every column
    /// These two are for a flood. Its paths start with the full value, never rise above it, and end at 0.
    int full = 0;
    tile_mask* reached = nullptr;
};

struct tile_best {
    int score;
    std::uint32_t column;  ///< the first that has it
};

using tile_kernel = tile_best (*)(const tile_work&);

}  // namespace swsearch::cpu
