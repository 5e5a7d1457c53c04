// Recovers an alignment whose score is known.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <stop_token>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/striped_query.hpp"
#include "align_kernels/cpu/tuning.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch::cpu {

/// Walks back through a block of H columns. Where the whole matrix is larger than a block, a forward pass finds the end
/// and leaves marks, the state of some columns, and the stretch after each mark is computed again.
///
/// That is done only for the rows and columns through which a path with the known score can run. Cells on such paths
/// then have their exact values and others at most theirs, so each step back is the one that the whole matrix gives.
template <class cell>
class traceback {
public:
    /// `block` is scratch memory. A stop, whose token must outlive this, leaves the alignment incomplete.
    traceback(const striped_query<cell>& query, std::string_view target, int score, aligned_vector<cell>& block,
              aligner_memory memory, const std::stop_token& stop)
        : whole_(query), target_(target), score_(score), block_(block), memory_(memory), stop_(stop) {}

    [[nodiscard]] alignment run() && {
        aligned_vector<cell> border(2 * whole_.column_cells());
        trace({.query = whole_, .top = 0}, 0, target_.size(), border.data());
        if (!is_over()) {
            throw std::logic_error("traceback found no alignment with the score that the scan reported");
        }
        std::ranges::reverse(result_.columns);
        result_.query_begin = row_;
        result_.target_begin = column_;
        return std::move(result_);
    }

private:
    /// Consecutive rows. Rows and columns count from 1, and the first of these is `top` + 1.
    struct strip {
        const striped_query<cell>& query;
        std::size_t top;

        [[nodiscard]] int h(const cell* column, std::size_t row) const {
            return row <= top ? 0 : column[query.place(row - top - 1)];
        }
    };

    [[nodiscard]] bool end_found() const { return result_.target_end != 0; }
    [[nodiscard]] bool is_over() const { return done_ || stop_.stop_requested(); }

    [[nodiscard]] std::size_t block_columns(const strip& rows) const {
        const std::size_t bytes = rows.query.column_cells() * sizeof(cell);
        return std::max(memory_.block_bytes / bytes, std::clamp<std::size_t>(memory_.mark_bytes / bytes, 8, 32));
    }

    /// Takes the first column that has the score.
    void find_end(const strip& rows, const cell* h, std::size_t column) {
        while (rows.h(h, row_) != score_) {
            ++row_;
        }
        result_.query_end = row_;
        result_.target_end = column_ = column;
        value_ = score_;
    }

    /// Follows the path through columns (first, last], given H and then E at `first`, which it overwrites.
    // NOLINTNEXTLINE(misc-no-recursion): each level divides the columns by at least 8
    void trace(const strip& rows, std::size_t first, std::size_t last, cell* state) {
        if (last - first <= block_columns(rows)) {
            trace_block(rows, first, last, state);
            return;
        }
        const std::size_t cells = rows.query.column_cells();
        const std::size_t blocks = divide_up(last - first, block_columns(rows));
        const std::size_t most_marks = std::max<std::size_t>(8, memory_.mark_bytes / (2 * cells * sizeof(cell)));
        const std::size_t spacing = divide_up(blocks, std::min(blocks, most_marks)) * block_columns(rows);
        std::vector<aligned_vector<cell>> marks;
        const bool seeks_end = !end_found();
        for (std::size_t start = first; start < last && (!seeks_end || !end_found()) && !is_over(); start += spacing) {
            if (seeks_end && start + spacing >= last) {
                trace(rows, start, last, state);
                break;
            }
            marks.emplace_back(state, state + 2 * cells);
            if (start + spacing < last) {
                const auto ran = rows.query.run_in_place(target_.substr(start, spacing), state, score_, stop_);
                if (ran.best == score_) {
                    find_end(rows, state, start + ran.columns);
                }
            }
        }
        for (; !marks.empty() && end_found() && !is_over(); marks.pop_back()) {
            trace_from_mark(rows, first + (marks.size() - 1) * spacing, marks.back());
        }
    }

    /// Follows the path back to column `first`, in as few rows and columns as its value allows.
    // NOLINTNEXTLINE(misc-no-recursion): see trace
    void trace_from_mark(const strip& rows, std::size_t first, aligned_vector<cell>& state) {
        const profile& source = whole_.source();
        const std::size_t cells = rows.query.column_cells();
        if (const std::size_t span = source.longest_span(score_) + 1; first + span < result_.target_end) {
            first = result_.target_end - span;
            std::ranges::fill(state, 0);
        }
        // The path rises by a row for each column at most, and by the rows that it can pay for as a gap.
        const std::size_t columns = column_ - first;
        const std::int64_t spare = *std::max_element(state.data(), state.data() + cells) +
                                   static_cast<std::int64_t>(columns) * source.range().highest - value_;
        const std::size_t rise = columns + std::max<std::int64_t>(0, spare) / source.scheme().gaps.extend + 2;
        const std::size_t top = std::max(rows.top, row_ - std::min(row_, rise));
        if ((row_ - top) * (columns + tuning::columns_for_a_layout) >= rows.query.source().size() * columns) {
            trace(rows, first, column_, state.data());
            return;
        }
        const striped_query<cell> fewer = whole_.slice(top, row_ - top);
        aligned_vector<cell> narrowed(2 * fewer.column_cells());
        for (std::size_t row = top; row < row_; ++row) {
            const std::size_t from = rows.query.place(row - rows.top);
            narrowed[fewer.place(row - top)] = state[from];
            narrowed[fewer.place(row - top) + fewer.column_cells()] = state[from + cells];
        }
        trace({.query = fewer, .top = top}, first, column_, narrowed.data());
    }

    void trace_block(const strip& rows, std::size_t first, std::size_t last, cell* state) {
        const std::size_t cells = rows.query.column_cells();
        block_.resize(std::max(block_.size(), (last - first + 1) * cells));
        std::copy_n(state, cells, block_.data());
        const auto ran =
            rows.query.run(target_.substr(first, last - first), block_.data(), cells, state + cells, score_);
        if (!end_found() && ran.best == score_) {
            find_end(rows, &block_[ran.columns * cells], first + ran.columns);
        }
        while (!done_ && column_ > first) {
            step(rows, &block_[(column_ - first) * cells]);
        }
    }

    /// `h` is the current column, with the one before it just ahead of it in memory.
    void step(const strip& rows, const cell* h) {
        const gap_costs gaps = whole_.scheme().gaps;
        if (in_gap_ && rows.h(h, row_) != value_) {
            skip_target_letter(gaps.extend);
            return;
        }
        in_gap_ = false;
        const int diagonal = rows.h(h - rows.query.column_cells(), row_ - 1);
        if (value_ == diagonal + whole_.source().score(row_ - 1, target_[column_ - 1])) {
            result_.columns += alignment::pair;
            --row_;
            --column_;
            value_ = diagonal;
            done_ = diagonal == 0;
            return;
        }
        std::int64_t origin = value_ + gaps.first();
        for (std::size_t length = 1; length < row_ - rows.top && origin <= score_; ++length, origin += gaps.extend) {
            if (rows.h(h, row_ - length) == origin) {
                result_.columns.append(length, alignment::query_only);
                row_ -= length;
                value_ = origin;
                return;
            }
        }
        skip_target_letter(gaps.first());
    }

    void skip_target_letter(int cost) {
        result_.columns += alignment::target_only;
        --column_;
        value_ += cost;
        in_gap_ = true;
    }

    const striped_query<cell>& whole_;
    std::string_view target_;
    int score_;
    aligned_vector<cell>& block_;
    aligner_memory memory_;
    const std::stop_token& stop_;

    std::size_t row_ = 0;
    std::size_t column_ = 0;
    std::int64_t value_ =
        0;                 ///< the current cell's H; inside a gap, the H that it must have for the gap to start there
    bool in_gap_ = false;  ///< along the row
    bool done_ = false;
    alignment result_;
};

}  // namespace swsearch::cpu
