// The constants that tune the GPU's kernels, as measured on an H100. They change speed, and never a result.
#pragma once

#include <cstddef>

namespace swsearch::cuda::tuning {

/// Long targets are cut into pieces of about this many letters.
inline constexpr std::size_t piece_letters = 8192;
/// With more than this share of the cells to score again, the bound costs more than it saves.
inline constexpr double most_rescored = 0.07;
/// Cells that the card scans in the time that a core of the host takes for one cell of a single pair.
inline constexpr double scan_speed = 2000;

/// More bands give a launch more blocks, and each costs eight bytes for every target letter.
inline constexpr std::size_t usual_bands = 4;
/// With this many query rows in each band, the padding of the bands' last tiles hardly counts.
inline constexpr std::size_t long_band_rows = 24'000;
/// A block with fewer warps than its multiprocessor has schedulers would end no sooner.
inline constexpr std::size_t fewest_block_warps = 4;
/// A warp idles for up to 31 steps on every track, so tracks should be long, but a launch should also span the card.
inline constexpr std::size_t longest_track = 4096;
/// A search of one query in kept targets waits for the last block, which is quick if its tracks are short.
inline constexpr std::size_t shortest_track = 640;
/// A sweep gives each piece one warp, so with fewer pieces it leaves the card idle.
inline constexpr std::size_t busy_pieces = 256;
/// With fewer pairs than that, a query of this length is scored as in a list of pairs.
inline constexpr std::size_t tall_query = 16'384;
/// A warp takes two queries, and the card holds about 2,000 warps.
inline constexpr std::size_t busy_pairs = 4096;

/// Where pieces have this many letters on average, the bound's kernel looks at its values on the way and reports the
/// high ones, up to a limit, so that only their surroundings are scored again.
inline constexpr std::size_t least_located = 4096;
inline constexpr unsigned steps_between_looks = 64;
inline constexpr std::size_t most_looks = std::size_t{1} << 20U;

/// Where a query's alignments can span this many letters, it pays for the host to find out how far back they reach.
inline constexpr std::size_t least_shortened_span = 10'000;

/// In the search for seeds, pieces have up to this many letters, and the host looks for a stop after so many launches.
inline constexpr std::size_t seed_piece_letters = 12'288;
inline constexpr unsigned seed_launches_in_a_turn = 32;

/// What a cell costs in the kernel for pairs and in a sweep of 32 bits, against one in an exact sweep of 16.
inline constexpr double pair_cell_cost = 3;
inline constexpr double wide_cell_cost = 2;
/// The memory that the kernel for pairs needs for a query's position, with rows of its own or without, and a target's.
inline constexpr std::size_t bytes_per_own_row = 140;
inline constexpr std::size_t bytes_per_row = 5;
inline constexpr std::size_t bytes_per_column = 9;

/// What a core of the host scores while the kernel for pairs starts and answers, and while it takes one target letter.
inline constexpr std::size_t host_cells_in_a_turn = 2'000'000;
inline constexpr std::size_t host_cells_in_a_step = 1000;
inline constexpr std::size_t host_cells_for_a_pair = 20'000;

/// A pair with this many cells is aligned by a team of warps. One warp would take tens of milliseconds.
inline constexpr std::size_t team_cells = 8'000'000;
/// The aligner's workers, for each that would have as much work as the largest pair is.
inline constexpr std::size_t workers_per_largest = 1;

}  // namespace swsearch::cuda::tuning
