// What the host hands to the kernel for a list of pairs. pair_kernels.cu draws how the kernel uses it.
#pragma once

#include <cstdint>

namespace swsearch::cuda {

/// Query rows in a lane.
inline constexpr int pair_rows = 16;
/// Warps in a block.
inline constexpr int pair_warps = 24;

/// How the kernel finds scores.
enum class pair_table : std::uint8_t {
    matrix_bytes,  ///< a row_table with only the matrix, whose scores fit bytes
    lane_bytes,    ///< for queries with rows of their own that fit bytes: [lane of a query][target code][row]
    words,         ///< any row_table
};

/// Lanes are counted through all jobs. After the last pair comes one whose first lane is past them all.
struct listed_pair {
    std::uint32_t first_lane;
    std::uint32_t lanes;
    std::uint32_t first_row;
    std::uint32_t first_letter;
    std::uint32_t letters;
    std::uint32_t first_edge;  ///< if it spans jobs
};

/// What one warp does at a time.
struct pair_job {
    std::uint32_t first_pair;
    std::uint32_t steps;
};

/// H and F below the last row of a job, in one column.
struct alignas(8) pair_edge {
    std::int32_t h;
    std::int32_t f;
};

struct pair_arguments {
    const listed_pair* pairs;
    const pair_job* jobs;
    const std::uint32_t* rows;    ///< of the table, padded to whole lanes
    const std::uint8_t* letters;  ///< of the targets
    const std::uint8_t* codes;    ///< for each of the 256 bytes
    const std::int32_t* table;    ///< see pair_table
    pair_edge* edges;
    // These three start at zero.
    std::uint32_t* next_job;
    std::uint32_t* columns_done;  ///< for each job, how many edges it has written
    std::int32_t* scores;         ///< for each pair
    std::uint32_t job_count;
    std::uint32_t table_pitch;
    std::uint32_t padding_code;
    std::int32_t open;    ///< minus the cost of a gap's first letter
    std::int32_t extend;  ///< the same for each further letter
};

}  // namespace swsearch::cuda
