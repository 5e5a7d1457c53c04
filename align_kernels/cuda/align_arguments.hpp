// What the host hands to the kernel that aligns. align_kernel.cu draws how the kernel uses it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/scoring/fit.hpp"

namespace swsearch::cuda {

/// Target letters in a block of a pair's matrix. Its rows are those of a warp's lanes.
inline constexpr std::uint32_t block_columns = 256;
inline constexpr std::uint32_t most_lane_rows = 16;
/// A mask has a word for each lane and four of its steps, and one more to read ahead.
inline constexpr std::uint32_t mask_words = ((block_columns + warp_lanes) / 4 + 1) * warp_lanes;
inline constexpr unsigned most_align_warps = 12;
/// A pair with more is declined, so that a kernel ends within about a second.
inline constexpr std::uint32_t most_alignments = 4096;

struct aligned_pair {
    std::uint32_t first_row;
    std::uint32_t rows;
    std::uint32_t first_letter;
    std::uint32_t letters;
    // These five are as in alignment_rules.
    std::int32_t least_score;
    std::int32_t max_drop;
    std::uint32_t most;
    std::uint32_t longest_boxed;
    alignment_frame frame;
};

struct block_state {
    std::uint64_t best_end;  ///< higher for a higher score, then for an earlier column, then for an earlier strip
    bool is_stale;
    bool has_mask;
    bool is_closed;  ///< in all its cells
};

/// How a pair's matrix is cut into strips of rows and those into blocks, and where its arrays lie in a worker's memory.
struct pair_layout {
    constexpr explicit pair_layout(const aligned_pair& pair)
        : strips((pair.rows - 1) / (warp_lanes * most_lane_rows) + 1),
          lane_rows((pair.rows - 1) / (strips * warp_lanes * 4) * 4 + 4),
          blocks_across((pair.letters - 1) / block_columns + 1),
          masks(std::size_t{strips} * blocks_across * sizeof(block_state)),
          traced(masks + std::size_t{strips} * blocks_across * mask_words * sizeof(std::uint64_t)),
          right_edges(traced + (std::min(pair.letters, std::uint32_t{block_columns}) + warp_lanes) * height() *
                                   sizeof(std::uint16_t)),
          lower_edges(right_edges + std::size_t{strips} * (blocks_across - 1) * height() * sizeof(std::uint32_t)),
          path(lower_edges + std::size_t{strips - 1} * pair.letters * sizeof(std::uint32_t)),
          end(path + (std::size_t{pair.rows} + pair.letters) * sizeof(std::uint32_t)) {}

    [[nodiscard]] constexpr std::size_t height() const { return std::size_t{lane_rows} * warp_lanes; }

    std::uint32_t strips;
    std::uint32_t lane_rows;  ///< 4, 8, 12 or 16
    std::uint32_t blocks_across;
    /// In bytes. The blocks' states come first.
    std::size_t masks, traced, right_edges, lower_edges, path, end;
};

/// The kinds of an alignment's columns, in two bits.
enum column_code : std::uint8_t { pair_code, query_only_code, target_only_code };

/// In the output, this is followed by a word for each run of columns: 4 × its first column + its column_code.
struct alignment_head {
    std::uint32_t pair;
    std::int32_t score;
    std::uint32_t query_begin, query_end, target_begin, target_end;
    std::uint32_t columns;
    std::uint32_t runs;
};
inline constexpr std::uint32_t head_words = sizeof(alignment_head) / sizeof(std::uint32_t);

struct align_counters {
    std::array<std::uint32_t, 2> next_pair;  ///< for the teams, and for the single warps
    std::uint32_t words_taken;               ///< of the output, also past its end
    std::uint32_t words_valid;               ///< at most; the start of the first alignment that did not fit
};

/// What a warp has in shared memory, before the scores of its strip.
struct warp_store {
    std::array<std::uint32_t, block_columns + 2> above;  ///< H and F that enter the block, from the column before it
    std::array<std::uint32_t, block_columns> below;      ///< those that leave it
    std::array<std::uint8_t, block_columns> codes;
    std::uint32_t orders;  ///< from a team's first warp to the others
    std::uint32_t first_wave;
    std::uint32_t last_wave;
    std::uint32_t next_pair;
};

[[nodiscard]] constexpr std::size_t align_warp_bytes(std::size_t letters) {
    return sizeof(warp_store) + letters * warp_lanes * most_lane_rows;
}

struct align_arguments {
    const aligned_pair* pairs;     ///< those for teams and then the others, each kind by falling need of memory
    const std::uint32_t* rows;     ///< for each query position, its row in `table`; row 0 is padding
    const std::uint32_t* table;    ///< 32 scores in each row, a byte each
    const std::uint8_t* letters;   ///< of the targets
    const std::uint8_t* codes;     ///< for each of the 256 bytes
    const std::uint64_t* offsets;  ///< of each worker's memory: the teams', and then the single warps'
    std::byte* memory;
    align_counters* counters;
    std::uint8_t* declined;  ///< for each pair; starts at zero
    std::uint32_t* output;
    std::uint32_t output_words;
    std::uint32_t team_pairs;
    std::uint32_t all_pairs;
    std::uint32_t teams;
    std::uint32_t single_warps;
    std::uint32_t letter_count;
    std::int32_t open;  ///< as in gap_costs
    std::int32_t extend;
};

}  // namespace swsearch::cuda
