// A rectangle of a pair's matrix, computed from its borders, in which the cells of some boxes are closed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "align_kernels/alignment.hpp"
#include "align_kernels/cpu/striped_query.hpp"

namespace swsearch::cpu {

/// What enters a patch from above and from the left, or what leaves it below and on the right.
template <class cell>
struct patch_borders {
    aligned_vector<cell> column{};  ///< H and then E, laid out for the kernel
    std::vector<cell> row{};        ///< H, and then the F that it gives the next row
    cell corner = 0;

    [[nodiscard]] std::size_t bytes() const { return (column.size() + row.size()) * sizeof(cell); }
};

/// An alignment while it is traced. Rows and columns count from 1 in the whole matrix.
struct backward_path {
    std::size_t row;
    std::size_t column;
    std::int64_t value;  ///< the cell's H; inside a gap, the H that it must have for the gap to start there
    char last_step = alignment::pair;
    alignment so_far{};

    void step(char kind, std::int64_t gain) {
        so_far.columns += last_step = kind;
        row -= kind == alignment::target_only ? 0 : 1;
        column -= kind == alignment::query_only ? 0 : 1;
        value -= gain;
    }

    [[nodiscard]] alignment finish() && {
        std::ranges::reverse(so_far.columns);
        so_far.query_begin = row;
        so_far.target_begin = column;
        return std::move(so_far);
    }
};

template <class cell>
struct patch {
    const striped_query<cell>& rows;
    std::string_view letters;
    std::size_t top;   ///< the number of rows above it
    std::size_t left;  ///< and of columns before it
    std::span<const box> boxes;

    [[nodiscard]] patch_borders<cell> zero_borders() const {
        return {.column = aligned_vector<cell>(2 * rows.column_cells()), .row = std::vector<cell>(2 * letters.size())};
    }

    /// Returns the best score, and the first column that has it.
    striped_result compute(const patch_borders<cell>& entering, patch_borders<cell>& leaving) const {
        const auto covers_all = [this](const box& closed) {
            return closed.query_begin <= top && top + rows.source().size() <= closed.query_end &&
                   closed.target_begin <= left && left + letters.size() <= closed.target_end;
        };
        if (std::ranges::any_of(boxes, covers_all)) {
            leaving = zero_borders();
            return {.columns = 0, .best = 0};
        }
        leaving.column = entering.column;
        const striped_result best = run(entering, leaving, letters.size(), leaving.column.data(), 0);
        leaving.corner = leaving.row[letters.size() - 1];
        return best;
    }

    /// Takes the path back to its start, or out of the patch. A path without steps first finds its row. The last two
    /// arguments are scratch memory.
    void follow(backward_path& path, const patch_borders<cell>& entering, patch_borders<cell>& leaving,
                aligned_vector<cell>& block) const {
        const std::size_t cells = rows.column_cells();
        block.resize(std::max(block.size(), (path.column - left + 1) * cells));
        leaving.column = entering.column;
        std::copy_n(entering.column.data(), cells, block.data());
        run(entering, leaving, path.column - left, block.data(), cells);
        const auto h = [&](std::size_t row, std::size_t column) -> int {
            return row > top       ? block[(column - left) * cells + rows.place(row - top - 1)]
                   : column > left ? entering.row[column - left - 1]
                                   : entering.corner;
        };
        if (path.so_far.columns.empty()) {
            while (h(path.row, path.column) != path.value) {
                ++path.row;
            }
            path.so_far.query_end = path.row;
            path.so_far.target_end = path.column;
        }
        const gap_costs gaps = rows.scheme().gaps;
        while (path.value > 0 && path.row > top && path.column > left) {
            const int score = rows.source().score(path.row - top - 1, letters[path.column - left - 1]);
            if (h(path.row, path.column) != path.value) {
                path.step(path.last_step, -gaps.extend);
            } else if (path.value == h(path.row - 1, path.column - 1) + score) {
                path.step(alignment::pair, score);
            } else {
                const cell from_above = entering.row[letters.size() + path.column - left - 1];
                path.step(has_gap_above(path, from_above, h) ? alignment::query_only : alignment::target_only,
                          -gaps.first());
            }
        }
    }

private:
    template <class lookup>
    [[nodiscard]] bool has_gap_above(const backward_path& path, cell entering_gap, lookup h) const {
        const gap_costs gaps = rows.scheme().gaps;
        std::size_t barrier = 0;
        for (const box& closed : boxes) {
            if (closed.target_begin < path.column && path.column <= closed.target_end && closed.query_end < path.row) {
                barrier = std::max(barrier, closed.query_end);
            }
        }
        std::int64_t needed = path.value;
        for (std::size_t row = path.row - 1; row > std::max(top, barrier); --row, needed += gaps.extend) {
            if (h(row, path.column) == needed + gaps.first()) {
                return true;
            }
        }
        return barrier <= top && entering_gap == needed;
    }

    /// The first `count` columns, in runs that have the same rows closed. `leaving.column` must be the entering one.
    striped_result run(const patch_borders<cell>& entering, patch_borders<cell>& leaving, std::size_t count, cell* h,
                       std::size_t stride) const {
        std::vector<cell> diagonal{entering.corner};
        diagonal.insert(diagonal.end(), entering.row.begin(), entering.row.begin() + std::ssize(letters));
        leaving.row.resize(entering.row.size());
        aligned_vector<cell> open_rows;
        striped_result best{.columns = 0, .best = 0};
        for (std::size_t first = 0; first < count;) {
            const std::size_t end = std::min(count, close_rows(left + first, open_rows) - left);
            const striped_result ran = rows.run_patch({.scheme = rows.scheme(),
                                                       .target = letters.substr(first, end - first),
                                                       .open_rows = open_rows.empty() ? nullptr : open_rows.data(),
                                                       .h = h + first * stride,
                                                       .stride = stride,
                                                       .e = &leaving.column[rows.column_cells()],
                                                       .above_h = &diagonal[first],
                                                       .above_f = &entering.row[letters.size() + first],
                                                       .below_h = &leaving.row[first],
                                                       .below_f = &leaving.row[letters.size() + first]});
            if (ran.best > best.best) {
                best = {.columns = first + ran.columns, .best = ran.best};
            }
            first = end;
        }
        return best;
    }

    /// Makes the kernel's mask for a column of the matrix, counted from 0, and leaves it empty if all rows are open.
    /// Returns the next column in which that changes.
    std::size_t close_rows(std::size_t column, aligned_vector<cell>& open_rows) const {
        open_rows.clear();
        std::size_t next_change = SIZE_MAX;
        for (const box& closed : boxes) {
            const std::size_t first = std::max(closed.query_begin, top);
            const std::size_t end = std::min(closed.query_end, top + rows.source().size());
            if (first >= end || closed.target_end <= column) {
                continue;
            }
            next_change = std::min(next_change, closed.target_begin > column ? closed.target_begin : closed.target_end);
            if (closed.target_begin <= column) {
                open_rows.resize(rows.column_cells(), -1);
                for (std::size_t row = first; row < end; ++row) {
                    open_rows[rows.place(row - top)] = 0;
                }
            }
        }
        return next_change;
    }
};

}  // namespace swsearch::cpu
