// Lays a list of pairs out for the kernel in pair_kernels.cu. Plain host code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "align_kernels/cuda/pair_arguments.hpp"
#include "align_kernels/cuda/row_table.hpp"
#include "align_kernels/ladder/pass.hpp"

namespace swsearch::cuda {

/// Where the arrays lie in device memory, in bytes. The host fills all before `edges`.
struct pair_map {
    std::size_t scores, next_job, columns_done, codes, table, pairs, jobs, rows, letters, edges, end;
};

class pair_plan {
public:
    /// The input must outlive this.
    pair_plan(const pass_input& input, std::vector<scored_pair> pairs);

    /// The cells that the kernel computes for a pair, padding included.
    [[nodiscard]] static double padded_cells(std::size_t query, std::size_t target);

    /// Writes the first map().edges bytes of the device's memory.
    void stage(std::byte* host) const;
    /// For device memory that starts there.
    [[nodiscard]] pair_arguments arguments(std::byte* device) const;

    [[nodiscard]] const pair_map& map() const { return map_; }
    /// In the order of the scores.
    [[nodiscard]] const std::vector<scored_pair>& pairs() const { return pairs_; }
    [[nodiscard]] pair_table table_kind() const;
    /// As many as the work keeps busy while the longest job runs.
    [[nodiscard]] std::size_t useful_blocks() const;

private:
    static constexpr std::uint32_t unused = UINT32_MAX;

    void list(const scored_pair& pair);
    void write_lane_bytes(std::int8_t* table) const;

    const pass_input& input_;
    std::vector<scored_pair> pairs_;
    std::vector<std::uint32_t> queries_;
    row_table table_;
    std::vector<listed_pair> listed_;
    std::vector<pair_job> jobs_;
    std::vector<std::uint32_t> first_row_;     ///< for each query of the input
    std::vector<std::uint32_t> first_letter_;  ///< for each piece
    std::size_t lanes_ = 0;
    std::size_t rows_ = 0;
    std::size_t letters_ = 0;
    std::size_t edges_ = 0;
    pair_map map_{};
};

}  // namespace swsearch::cuda
