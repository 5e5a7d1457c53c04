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
template <class cell>
using tile_line = std::array<cell, tile_side>;

/// In the order of a sweep, in which a tile comes after all that it depends on.
struct tile_place {
    std::uint32_t column;
    std::uint32_t strip;

    auto operator<=>(const tile_place&) const = default;
};

/// A tile's last column or row.
template <class cell>
struct tile_edge {
    tile_line<cell> h{};
    tile_line<cell> gap{};  ///< the score of a gap that goes on into the next cell; at least 0

    bool operator==(const tile_edge&) const = default;
};

/// What a step into each cell of a tile scores.
template <class cell>
struct step_scores {
    const tile_line<cell>* by_code;  ///< the rows' scores for each code of the target
    const std::uint8_t* codes;       ///< of the columns

    [[nodiscard]] const cell* of(std::size_t column) const { return by_code[codes[column]].data(); }
};

/// A tile with the edges that enter it, and the place for those that leave it.
template <class cell>
struct tile_work {
    gap_costs gaps;
    step_scores<cell> scores;
    const tile_edge<cell>& left;
    const tile_edge<cell>& above;
    cell corner;
    tile_edge<cell>& right;
    tile_edge<cell>& below;
};

struct tile_best {
    int score;
    std::uint32_t column;  ///< the first that has it
};

/// Gotoh's recurrence in the open cells. If `all_h` is set, it gets every column.
using tile_kernel = tile_best (*)(const tile_work<std::int32_t>&, const tile_mask& open,
                                  tile_line<std::int32_t>* all_h);

/// A flood: paths start with the `full` value at the cells of `starts`, never rise above it, and end at 0. Returns the
/// cells that they reach. A cell must hold `full` plus any score.
template <class cell>
using flood_kernel = tile_mask (*)(const tile_work<cell>&, const tile_mask& starts, cell full);

}  // namespace swsearch::cpu
