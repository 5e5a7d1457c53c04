// The constants that tune the ladder on every back end. They change speed, and never a result.
#pragma once

#include <cstddef>

namespace swsearch::tuning {

/// Longer than any protein. A query this long may change places with its targets.
inline constexpr std::size_t long_sequence = 50'000;

/// Seeds are for pairs with at least this many letters on each side, and a long sequence on one. A query that is not
/// long does without them if the targets are so many times its span, since its pieces then keep a device busy.
inline constexpr std::size_t least_seeded = 8192;
inline constexpr std::size_t busy_spans = 1024;
/// Seeds that start in one square of this side are joined.
inline constexpr std::size_t seed_square = 256;

/// With the usual scorings, two framed sequences of this length fit 16 bits.
inline constexpr std::size_t longest_narrowly_framed = 1700;

/// The forecast of the bound scores this many pairs, of up to this many letters on each side.
inline constexpr std::size_t sample_pairs = 16;
inline constexpr std::size_t longest_sampled = 1024;
/// What scoring a pair on the host costs apart from its cells, in cells.
inline constexpr double cells_for_a_pair = 2e4;

/// Where the bound does not pay for all queries, it is tried on this many pieces, if those are a small share of all and
/// the pass takes as long as a core of the host does for so many cells of single pairs.
inline constexpr std::size_t probed_pieces = 32;
inline constexpr std::size_t least_probe_spacing = 64;
inline constexpr double least_probed_cells = 2e8;

/// Words give no scores, so every pair that has one is aligned, which costs this many cells of a single pair for each
/// letter. Exact scores would spare that for all but a query's best targets.
inline constexpr double cells_for_a_worded_letter = 200;
inline constexpr std::size_t targets_aligned_anyway = 32;

}  // namespace swsearch::tuning
