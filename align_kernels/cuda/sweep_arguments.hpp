// What the host hands to the sweep kernel. sweep.cuh draws how the kernel uses it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include "align_kernels/ladder/tracks.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cuda {

inline constexpr int warp_lanes = 32;
/// Target letters that a lane takes in one step. They are stored as one 32-bit word.
inline constexpr int step_columns = 4;
/// Steps of padding between tracks, which lanes read while the warp fills and drains.
inline constexpr int track_margin = 2 * warp_lanes;
/// Bytes that a tile leaves for the tile below it in one step: two values for each column.
inline constexpr int edge_bytes_per_step = 2 * step_columns * 4;

/// A short query can be in a warp up to this many times, each copy with a track of its own.
inline constexpr int most_copies = 4;

/// Warps in a block, as many as the registers allow. They share a tile, and each sweeps a track of its own.
[[nodiscard]] constexpr int block_warps(int rows) {
    return rows > 32 ? 12 : 16;
}

/// Bytes of a tile's scores for one target code; tile_profile.cuh has the layout.
[[nodiscard]] constexpr unsigned profile_pitch(int rows, int targets, int runs) {
    const int vectors = (rows + 4 * targets - 1) / (4 * targets);
    return (16 * vectors + 4 * (runs - 1)) * warp_lanes;
}

/// The targets that one warp sweeps, end to end. Each is padded to whole words, and the last byte of its last word
/// is the end code. When a register holds two targets, a track is two such strings.
struct track {
    std::uint32_t first_step;
    std::uint32_t steps;
    std::array<std::uint32_t, 2> first_target;
};

/// The queries that the two halves of a lane's registers belong to.
struct lane_owner {
    std::array<std::uint32_t, 2> query;
    std::uint32_t continues;  ///< all bits set in a half whose rows go on from the lane above
};

/// The query rows that one block holds.
struct tile {
    std::int32_t edge;  ///< which edge buffer links the tile to those above and below it, or -1
    std::array<lane_owner, warp_lanes> lanes;
};

/// What a lane found between two looks at its best value, if that reaches its query's threshold.
struct high_look {
    std::uint32_t score_index;  ///< where the value would have gone in the score matrix
    std::int32_t value;
    std::uint32_t next_word;  ///< the first of `words` that the lane has not taken
};

/// In long pieces, the bound's kernel tells where its values are high. Then the score matrix has only what came after
/// a piece's last look, and the looks that found no room.
struct look_arguments {
    const std::int32_t* thresholds;  ///< for each query
    std::uint32_t* count;            ///< of the high looks, also past the capacity; zero before the first tile
    high_look* high;
    std::uint32_t capacity;
    std::uint32_t pairs;  ///< in the score matrix. A lane that has passed its last piece may look beyond them
    std::uint32_t steps;  ///< from one look to the next; more than a track has, for none
};

struct sweep_arguments {
    const std::uint32_t* words;  ///< target codes, [string][step]
    const track* tracks;         ///< [blockIdx.y][warp][copy]; those of a warp are equally long
    const tile* tiles;           ///< [blockIdx.x]
    const std::uint32_t* rows;   ///< of the table, [blockIdx.x][query of a register][lane][row]
    const std::int32_t* table;   ///< see row_table
    void* edges;                 ///< [tile.edge][step]
    std::int32_t* scores;        ///< [target][query], zero before the first tile
    std::uint32_t steps;         ///< of all tracks, with their margins
    std::uint32_t copies;        ///< a power of two; with more than one there is only one tile
    std::uint32_t queries;
    std::uint32_t table_pitch;
    std::uint32_t end_code;  ///< the highest code
    // These are registers of cells. The first two are negative, and what they mean is up to the lanes.
    std::uint32_t open;
    std::uint32_t extend;
    std::uint32_t low_score;  ///< a lane with no more than this is not cleared between targets by the bound
    look_arguments looks;
};

/// One instance of the kernel in sweep.cuh.
struct sweep_variant {
    const void* function;
    int queries;  ///< in a register
    int targets;  ///< in a register
    int rows;     ///< of a query in a lane, in all runs
    /// 0 for exact scores. For the bound, how far a cell can be from a sample.
    int sample_distance;
    // These are as in sweep_arguments.
    std::uint32_t open;
    std::uint32_t extend;
    std::uint32_t low_score;
    int runs = 1;      ///< of one query's rows in a register: two if it is folded
    gap_costs gaps{};  ///< what it charges, which may be less than the scheme's: see precision.hpp

    [[nodiscard]] std::size_t warps() const { return block_warps(rows / runs); }
    /// The profile has a row for each letter, one for padding and one for the end code.
    [[nodiscard]] std::size_t shared_bytes(const substitution_matrix& matrix) const {
        return (matrix.letters() + 2) * std::size_t{profile_pitch(rows / runs, targets, runs)};
    }
};

}  // namespace swsearch::cuda
