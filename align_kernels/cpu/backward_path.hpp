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

    /// Takes so many pairs, to a cell with that H.
    void go_straight(std::size_t pairs, std::int64_t h) {
        so_far.columns.append(pairs, last_step = alignment::pair);
        row -= pairs;
        column -= pairs;
        value = h;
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
