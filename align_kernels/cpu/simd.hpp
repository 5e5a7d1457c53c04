// The vector kernels, compiled once for each instruction set and chosen at run time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <stop_token>
#include <string_view>
#include <tuple>
#include <vector>

#include "align_kernels/cpu/tile.hpp"
#include "align_kernels/ladder/pass.hpp"
#include "align_kernels/ladder/tracks.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cpu {

template <class value>
struct vector_aligned {
    using value_type = value;
    static constexpr std::align_val_t alignment{64};

    value* allocate(std::size_t count) { return static_cast<value*>(operator new(count * sizeof(value), alignment)); }
    void deallocate(value* memory, std::size_t /*count*/) { operator delete(memory, alignment); }
    bool operator==(const vector_aligned&) const = default;
};

template <class value>
using aligned_vector = std::vector<value, vector_aligned<value>>;

/// Scores below this are exact in `cell`. Sums wrap, but only after some cell has reached it.
template <class cell>
[[nodiscard]] int exact_below(score_range range) {
    return std::numeric_limits<cell>::max() - std::max(0, range.highest) + 1;
}

/// Narrows a score or cost. One too large for `cell` ends any alignment that `cell` can hold, and still does so.
template <class cell>
[[nodiscard]] cell narrow(std::int64_t value) {
    constexpr std::int64_t limit = std::numeric_limits<cell>::max();
    return static_cast<cell>(value > limit ? limit : value < -limit ? -limit : value);
}

/// How far a cell can be from a sample of the bound. Samples are denser where each step adds much to the slack.
[[nodiscard]] constexpr int sample_distance(gap_costs gaps) {
    return gaps.extend == 1 ? 4 : 2;
}

struct encoded_query {
    std::uint32_t index;
    const profile* source;
    std::span<const std::uint8_t> codes;  ///< of its letters
    int floor;
    std::size_t least_located = SIZE_MAX;  ///< for a target of this length, the bound tells where it is high
};

/// Some queries against a bundle with one track for each lane.
struct interleaved_work {
    const scoring_scheme& scheme;
    score_range range;
    std::span<const encoded_query> queries;
    const bundle& targets;  ///< lengths count steps of simd_kernels::step_columns letters
    std::span<const std::string_view> letters;
    std::stop_token stop{};  ///< leaves the pairs incomplete
};

/// Blocks with the same rows, one for each lane. Their warm-ups come before these rows and columns.
struct seed_work {
    const seed_search& search;
    std::size_t warm_up;
    std::size_t first_row;
    std::size_t rows;
    std::span<const std::size_t> first_columns;
    std::size_t columns;
};

/// One query against a run of target letters. A column holds query row i in lane i / segments of vector i % segments.
template <class cell>
struct striped_work {
    const scoring_scheme& scheme;
    int highest;  ///< of the profile's scores
    std::size_t segments;
    const cell* profile;  ///< a column of scores for each target code
    std::string_view target;
    cell* h;             ///< the column before the run; the run's columns follow it
    std::size_t stride;  ///< cells from one column of `h` to the next: 0 keeps only the latest
    cell* e;
    int stop_at;  ///< the run ends with the first column that reaches this score; exact only up to it
};

/// The same for a patch. Borders have a value for each of the run's columns.
template <class cell>
struct patch_work {
    const scoring_scheme& scheme;
    std::size_t segments = 0;
    const cell* profile = nullptr;
    std::string_view target;
    const cell* open_rows;  ///< a column with 0 in closed rows and -1 in others; null if all are open
    const cell* gate;       ///< if set, a column for each of the run's, whose zeros close cells too; needs `open_rows`
    int cap;                ///< if above 0, no score rises above it; all rows must be open
    cell* h;
    std::size_t stride;
    cell* e;
    const cell* above_h;  ///< of the row above, starting with the column before the run
    const cell* above_f;  ///< of the first row
    cell* below_h;        ///< of the last row
    cell* below_f;        ///< of the row below
};

/// Every row of inputs times every row of weights. No sum may overflow.
struct product_work {
    /// The numbers of rows and outputs are multiples of this.
    static constexpr std::size_t granule = 4;

    const std::int16_t* inputs;
    std::size_t rows;
    std::size_t stride;           ///< from one row of inputs to the next, which may overlap it
    const std::int16_t* weights;  ///< [output][depth]
    std::size_t outputs;
    std::size_t depth;
    std::int32_t* sums;  ///< [row][output]
};

struct striped_result {
    std::size_t columns;  ///< that were computed; of a patch, up to the first that has the best score
    int best;
};

/// Appends the pairs that reach their query's floor, each with all of its letters unless it is located.
using interleaved_kernel = void (*)(const interleaved_work&, std::vector<high_stretch>&);
template <class cell>
using striped_kernel = striped_result (*)(const striped_work<cell>&);
template <class cell>
using patch_kernel = striped_result (*)(const patch_work<cell>&);

struct simd_kernels {
    std::string_view name;
    std::size_t vector_bytes;
    std::size_t step_columns;
    interleaved_kernel bound8;
    interleaved_kernel exact8;
    interleaved_kernel exact16;
    void (*seeds)(const seed_work&, std::vector<box>&);
    std::tuple<striped_kernel<std::int8_t>, striped_kernel<std::int16_t>, striped_kernel<std::int32_t>> striped;
    std::tuple<patch_kernel<std::int16_t>, patch_kernel<std::int32_t>> masked;
    tile_kernel open_tile;
    std::tuple<flood_kernel<std::int8_t>, flood_kernel<std::int32_t>> floods;
    void (*multiply)(const product_work&);
};

/// The instruction sets that this processor has, the fastest first. Throws if it has none.
[[nodiscard]] std::vector<simd_kernels> supported_kernels();

}  // namespace swsearch::cpu
