// The constants that tune the CPU's kernels. They change speed, and never a result.
#pragma once

#include <cstddef>

namespace swsearch::cpu::tuning {

/// Long targets are cut into pieces of about this many letters.
inline constexpr std::size_t piece_letters = 4096;
/// With more than this share of the cells to score again, the bound costs more than it saves.
inline constexpr double most_rescored = 0.1;
/// Cells that a thread scans in the time that scoring a single pair takes for one cell.
inline constexpr double scan_speed = 30;
/// With this many pieces, a sample tells whether a query would overflow 8 bits with all of them.
inline constexpr std::size_t pieces_worth_sampling = 256;

/// In a long piece, the bound's best value is read this often, which tells where the piece is worth scoring again.
inline constexpr std::size_t letters_between_looks = 256;

/// Where a query's alignments can span this many letters, it pays to find out how far back they really reach.
inline constexpr std::size_t least_shortened_span = 2000;

/// Queries share a step's profile in groups whose state, 128 bytes a row, stays in the L2 cache.
inline constexpr std::size_t group_rows = 2048;
/// A job is kept to a fraction of a second, so that a search stops promptly.
inline constexpr double longest_job_cells = 4e9;
inline constexpr double jobs_per_thread = 12;
/// What a cell costs in the striped kernel, in 16 bits and with its longer loop, against the 8-bit interleaved one.
inline constexpr double striped_slowdown = 3;
/// One pair is scored for this many cells before the thread looks for a stop.
inline constexpr std::size_t cells_between_looks = std::size_t{1} << 27U;
/// Laying a query's rows out for the striped kernel costs as much as this many columns.
inline constexpr std::size_t columns_for_a_layout = 512;

/// A block in the search for seeds. Its state stays in the L2 cache, and a job takes a fraction of a second.
inline constexpr std::size_t seed_block_rows = 3072;
inline constexpr std::size_t seed_block_columns = 16'384;

/// Strips that stay laid out while a pair is aligned from its seeds.
inline constexpr std::size_t most_seeded_strips = 256;

/// What aligning a pair costs apart from its cells, in cells.
inline constexpr double cells_to_set_up = 1e4;
/// A job of alignments is a few milliseconds of work. Less work is still shared among some threads, in jobs that are
/// worth waking one.
inline constexpr double most_align_cells = 2e7;
inline constexpr double least_align_cells = 3e5;
inline constexpr double least_align_jobs = 8;

}  // namespace swsearch::cpu::tuning
