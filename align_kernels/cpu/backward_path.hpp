// An alignment while it is traced through the parts of a matrix, by the rules in alignment.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch::cpu {

/// A rectangle of a pair's matrix, from that cell on. Rows and columns count from 1.
struct matrix_part {
    const profile& query;
    std::string_view target;
    std::size_t first_row;
    std::size_t first_column;
};

struct backward_path {
    std::size_t row;
    std::size_t column;
    std::int64_t value;  ///< the cell's H; inside a gap, the H that it must have for the gap to start there
    char last_step = alignment::pair;
    alignment so_far{};

    /// Takes the path back to its start, or out of the part. A path without steps first goes down to the row that has
    /// its value. h(row, column) also knows the cells just outside, and gap_from_above(column) the score of the gap
    /// that enters the first row.
    void cross(matrix_part part, auto h, auto gap_from_above) {
        if (so_far.columns.empty()) {
            while (h(row, column) != value) {
                ++row;
            }
            so_far.query_end = row;
            so_far.target_end = column;
        }
        const gap_costs gaps = part.query.scheme().gaps;
        while (value > 0 && row >= part.first_row && column >= part.first_column) {
            const int score = part.query.score(row - 1, part.target[column - 1]);
            if (h(row, column) != value) {
                step(last_step, -gaps.extend);
            } else if (value == h(row - 1, column - 1) + score) {
                step(alignment::pair, score);
            } else {
                const bool is_down = has_gap_above(part.first_row, gaps, h, gap_from_above(column));
                step(is_down ? alignment::query_only : alignment::target_only, -gaps.first());
            }
        }
    }

    /// Most paths come straight from a part's border, which shows without the part's own cells. If this one does, it
    /// is taken there. h_outside(row, column) is the H of a cell of that border, and are_open(row, column, pairs) tells
    /// whether so many cells after it on its diagonal are open.
    [[nodiscard]] bool cross_straight(matrix_part part, auto h_outside, auto are_open) {
        if (so_far.columns.empty() || last_step != alignment::pair) {
            return false;
        }
        const std::size_t pairs = 1 + std::min(row - part.first_row, column - part.first_column);
        if (pairs > std::min(row, column)) {
            return false;
        }
        std::int64_t before = value;
        for (std::size_t back = 1; back <= pairs; ++back) {
            if (before <= 0) {
                return false;
            }
            before -= part.query.score(row - back, part.target[column - back]);
        }
        if (before != h_outside(row - pairs, column - pairs) || !are_open(row - pairs, column - pairs, pairs)) {
            return false;
        }
        so_far.columns.append(pairs, alignment::pair);
        row -= pairs;
        column -= pairs;
        value = before;
        return true;
    }

    [[nodiscard]] alignment finish() && {
        std::ranges::reverse(so_far.columns);
        so_far.query_begin = row;
        so_far.target_begin = column;
        return std::move(so_far);
    }

private:
    void step(char kind, std::int64_t gain) {
        so_far.columns += last_step = kind;
        row -= kind == alignment::target_only ? 0 : 1;
        column -= kind == alignment::query_only ? 0 : 1;
        value -= gain;
    }

    /// A gap's cells score above 0, and closed ones do not.
    [[nodiscard]] bool has_gap_above(std::size_t first_row, gap_costs gaps, auto h, int entering_gap) const {
        std::int64_t needed = value;
        for (std::size_t below = row; below > first_row; --below, needed += gaps.extend) {
            const int score = h(below - 1, column);
            if (score == 0 || score == needed + gaps.first()) {
                return score != 0;
            }
        }
        return entering_gap == needed;
    }
};

}  // namespace swsearch::cpu
