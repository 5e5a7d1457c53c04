// Long against long. Pieces that overlap by the span of a long query are too few to keep a device busy, and a pair's
// area is too large to align. So the scan only finds *seeds*: small boxes in which a path reaches the floor. The
// aligner works outwards from them, in cpu/seed_area.hpp.
//
// The matrix is cut into blocks that do not depend on each other:
//
//     R R R R R R R R R      R  the border: every score on it, also that of a gap, is raised to floor - 1
//     R . . . . . . . .      .  the warm-up, which overlaps the blocks before and above. Its scores do not count
//     R . . # # # # # #      #  the block's own cells. Those that reach the floor lie in seeds
//     R . . # # # # # #
//
// Nothing is lost. Take a path up to the first cell at which it reaches the floor, and the block that owns that cell.
// The path starts within the block, or it crosses the border with less than the floor. Either way the block's scores
// are at least the path's from there on, so that cell lies in a seed. This holds just as well if a kernel lowers any
// score to floor - 1, if it computes an upper bound, and if other sequences lie before and above the pair's.
//
// Among unrelated letters the raised scores soon fall. A warm-up that is too short costs only needless seeds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "align_kernels/ladder/tracks.hpp"
#include "align_kernels/scoring/profile.hpp"

namespace swsearch {

/// The floor that seeds are for, where alignments must reach `least_score`. A higher one would need longer warm-ups and
/// wider cells.
[[nodiscard]] constexpr int seed_floor(int least_score) {
    return std::min(least_score, 120);
}

/// Some sequences end to end against some others. Back ends refuse it unless the scores fit a byte.
struct seed_search {
    /// Blocks, warm-ups and both sides are multiples of this.
    static constexpr std::size_t granule = 64;
    static constexpr std::size_t longest_warm_up = 4096;
    /// Both sides start with so many letters that only serve as warm-up.
    static constexpr std::size_t lead = longest_warm_up + 1280;
    /// A back end that finds more gives up.
    static constexpr std::size_t most_seeds = std::size_t{1} << 23U;

    const profile& rows;  ///< without rows of its own
    std::string_view columns;
    int floor;
};

/// The rows or the columns of a side after its lead, in runs of one length. The last may overlap the one before.
struct equal_runs {
    /// As few as will do if none has more than `longest`, which is a multiple of the granule.
    equal_runs(std::size_t side, std::size_t longest)
        : end(side),
          count(divide_up(side - seed_search::lead, longest)),
          length(divide_up(side - seed_search::lead, count * seed_search::granule) * seed_search::granule) {}

    /// Runs past the last repeat it.
    [[nodiscard]] std::size_t begin(std::size_t run) const {
        return std::min(seed_search::lead + run * length, end - length);
    }

    std::size_t end;
    std::size_t count;
    std::size_t length;
};

}  // namespace swsearch
