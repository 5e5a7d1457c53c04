// Recovers an alignment whose score is known.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "align_kernels/alignment.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/striped_query.hpp"

namespace swsearch::cpu {

/// Walks back through a block of H columns. Where the whole matrix is larger than a block, a forward pass leaves
/// checkpoints and each block is recomputed from one, so the path is the same as with the whole matrix.
template <class cell>
class traceback {
public:
    /// `block` is scratch memory.
    traceback(const striped_query<cell>& query, std::string_view target, int score, aligned_vector<cell>& block,
              traceback_memory memory)
        : query_(query),
          target_(target),
          score_(score),
          cells_(query.column_cells()),
          block_(block),
          block_columns_(std::max(memory.block_bytes / (cells_ * sizeof(cell)),
                                  std::clamp<std::size_t>(memory.checkpoint_bytes / (cells_ * sizeof(cell)), 8, 32))),
          most_checkpoints_(std::max<std::size_t>(8, memory.checkpoint_bytes / (2 * cells_ * sizeof(cell)))) {}

    [[nodiscard]] alignment run() && {
        aligned_vector<cell> border(2 * cells_);
        trace(0, target_.size(), border.data());
        if (!done_) {
            throw std::logic_error("traceback found no alignment with the score that the scan reported");
        }
        std::ranges::reverse(result_.columns);
        result_.query_begin = row_;
        result_.target_begin = column_;
        return std::move(result_);
    }

private:
    [[nodiscard]] bool end_found() const { return result_.target_end != 0; }

    /// Follows the path through columns (first, last], given H and then E at `first`, which it overwrites.
    // NOLINTNEXTLINE(misc-no-recursion): each level divides the columns by at least 8
    void trace(std::size_t first, std::size_t last, cell* state) {
        if (last - first <= block_columns_) {
            trace_block(first, last, state);
            return;
        }
        const std::size_t blocks = divide_up(last - first, block_columns_);
        const std::size_t spacing = divide_up(blocks, std::min(blocks, most_checkpoints_)) * block_columns_;
        aligned_vector<cell> checkpoints;
        checkpoints.reserve(divide_up(last - first, spacing) * 2 * cells_);
        std::size_t start = first;
        for (;; start += spacing) {
            checkpoints.insert(checkpoints.end(), state, state + 2 * cells_);
            if (start + spacing >= last ||
                query_.run(target_.substr(start, spacing), state, 0, state + cells_, score_).best == score_) {
                break;
            }
        }
        for (std::size_t left = checkpoints.size(); left > 0 && !done_; left -= 2 * cells_, start -= spacing) {
            trace(start, std::min(start + spacing, last), &checkpoints[left - 2 * cells_]);
        }
    }

    void trace_block(std::size_t first, std::size_t last, cell* state) {
        block_.resize(std::max(block_.size(), (last - first + 1) * cells_));
        std::copy_n(state, cells_, block_.data());
        const auto [columns, best] =
            query_.run(target_.substr(first, last - first), block_.data(), cells_, state + cells_, score_);
        block_first_ = first;
        if (!end_found()) {
            if (best != score_) {
                return;
            }
            column_ = first + columns;
            while (h(row_, column_) != score_) {
                ++row_;
            }
            result_.query_end = row_;
            result_.target_end = column_;
        }
        while (!done_ && column_ > first) {
            step();
        }
    }

    /// Rows and columns count from 1; row 0 is the border.
    [[nodiscard]] int h(std::size_t row, std::size_t column) const {
        return row == 0 ? 0 : block_[(column - block_first_) * cells_ + query_.place(row - 1)];
    }

    void step() {
        const gap_costs gaps = query_.scheme().gaps;
        const int here = h(row_, column_);
        if (gap_origin_ != 0 && here != gap_origin_) {
            skip_target_letter(gap_origin_ + gaps.extend);
            return;
        }
        gap_origin_ = 0;
        const int diagonal = h(row_ - 1, column_ - 1);
        if (here == diagonal + query_.source().score(row_ - 1, target_[column_ - 1])) {
            result_.columns += alignment::pair;
            --row_;
            --column_;
            done_ = diagonal == 0;
            return;
        }
        std::int64_t origin = std::int64_t{here} + gaps.first();
        for (std::size_t length = 1; length < row_ && origin <= score_; ++length, origin += gaps.extend) {
            if (h(row_ - length, column_) == origin) {
                result_.columns.append(length, alignment::query_only);
                row_ -= length;
                return;
            }
        }
        skip_target_letter(here + gaps.first());
    }

    void skip_target_letter(int origin) {
        result_.columns += alignment::target_only;
        --column_;
        gap_origin_ = origin;
    }

    const striped_query<cell>& query_;
    std::string_view target_;
    int score_;
    std::size_t cells_;
    aligned_vector<cell>& block_;
    std::size_t block_columns_;
    std::size_t most_checkpoints_;
    std::size_t block_first_ = 0;

    std::size_t row_ = 0;
    std::size_t column_ = 0;
    int gap_origin_ = 0;  ///< inside a gap along the row: the H that the cell must have for the gap to start there
    bool done_ = false;
    alignment result_;
};

}  // namespace swsearch::cpu
