// Lays a list of pairs out for the kernel in align_kernel.cu, and reads its output. Plain host code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "align_kernels/cuda/align_arguments.hpp"
#include "align_kernels/ladder/tracks.hpp"
#include "align_kernels/traceback/batch_aligner.hpp"

namespace swsearch::cuda {

/// Whether the kernel can take such a pair: its scores fit bytes, its sums 15 bits, and its rules ask for no word.
[[nodiscard]] bool suits_kernel(const profile& query, int score, const alignment_rules& rules);

struct align_limits {
    std::size_t memory_bytes;
    std::size_t multiprocessors;
    std::size_t shared_bytes;  ///< of a thread block
    std::size_t team_cells;    ///< a pair with as many gets a team
};

/// Where the arrays lie in device memory, in bytes. The host fills all before `output`.
struct align_map {
    std::size_t counters, declined, codes, table, pairs, rows, letters, offsets, output, workers, end;
};

/// Takes the request's pairs from `first` on, as many as the memory holds. The request must outlive it.
class align_plan {
public:
    align_plan(const align_request& request, std::size_t first, align_limits limits);

    /// The first pair that is left for another plan.
    [[nodiscard]] std::size_t end() const { return end_; }
    /// No blocks if every pair is declined.
    [[nodiscard]] std::size_t blocks() const { return teams_ + divide_up(single_warps_, warps_); }
    [[nodiscard]] std::size_t warps() const { return warps_; }
    [[nodiscard]] std::size_t shared_bytes() const { return warps_ * align_warp_bytes(matrix().letters()); }
    [[nodiscard]] const align_map& map() const { return map_; }

    /// Writes the first map().output bytes of the device's memory.
    void stage(std::byte* host) const;
    /// For device memory that starts there.
    [[nodiscard]] align_arguments arguments(std::byte* device) const;
    /// Fills in the entries of the pairs that were aligned. `start` is the device's memory before map().codes.
    void read(std::span<const std::byte> start, std::span<const std::uint32_t> output,
              std::span<pair_alignments> found) const;

private:
    struct entry {
        aligned_pair pair;
        std::uint32_t index;  ///< in the request
        std::size_t bytes;    ///< of a worker's memory
        bool needs_team;
    };

    [[nodiscard]] const substitution_matrix& matrix() const { return request_.queries.front().scheme().matrix; }
    void list(std::uint32_t index, const align_limits& limits);
    /// Gives workers to the largest pairs, as far as they are useful and the memory lasts.
    void hire_workers(const align_limits& limits, std::size_t room);

    align_request request_;
    std::size_t end_;
    std::size_t warps_;
    std::vector<entry> entries_;
    std::vector<std::uint32_t> queries_;    ///< that the pairs have
    std::vector<std::uint32_t> first_row_;  ///< for each query of the request
    std::vector<std::uint64_t> offsets_;
    std::size_t rows_ = 0;
    std::size_t table_rows_ = 1 + substitution_matrix::max_letters;
    std::size_t letters_ = 0;
    std::size_t output_words_ = 0;
    std::size_t team_pairs_ = 0;
    std::size_t teams_ = 0;
    std::size_t single_warps_ = 0;
    align_map map_{};
};

}  // namespace swsearch::cuda
