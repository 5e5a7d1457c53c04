// A rectangle of a pair's matrix, computed from its borders, in which some cells are closed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "align_kernels/cpu/striped_query.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch::cpu {

/// What enters a patch from above and from the left, or what leaves it below and on the right.
template <class cell>
struct patch_borders {
    aligned_vector<cell> column{};  ///< H and then E, laid out for the kernel
    std::vector<cell> row{};        ///< H, and then the F that it gives the next row
    cell corner = 0;

    [[nodiscard]] std::size_t bytes() const { return (column.size() + row.size()) * sizeof(cell); }
    /// A gap's score below 0 is as good as 0.
    [[nodiscard]] bool is_like(const patch_borders& other) const {
        const auto alike = [](cell a, cell b) { return std::max<cell>(a, 0) == std::max<cell>(b, 0); };
        return corner == other.corner && row == other.row && std::ranges::equal(column, other.column, alike);
    }
};

/// Goes through the columns in order, and knows which of some boxes each column meets.
class box_cursor {
public:
    /// The boxes are in the order of their first columns.
    explicit box_cursor(std::span<const box> boxes) : ahead_(boxes) {}

    /// Returns the next column that meets other boxes than this one does.
    std::size_t move_to(std::size_t column) {
        for (; !ahead_.empty() && ahead_.front().target_begin <= column; ahead_ = ahead_.subspan(1)) {
            met_.push_back(ahead_.front());
        }
        std::erase_if(met_, [column](const box& one) { return one.target_end <= column; });
        std::size_t next_change = ahead_.empty() ? SIZE_MAX : ahead_.front().target_begin;
        for (const box& one : met_) {
            next_change = std::min(next_change, one.target_end);
        }
        return next_change;
    }

    [[nodiscard]] const std::vector<box>& met() const { return met_; }

private:
    std::span<const box> ahead_;
    std::vector<box> met_;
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
    // Boxes reach into the patch, and are in the order of their first columns.
    std::vector<box> closed{};
    std::optional<std::span<const box>> allowed{};  ///< if set, all cells outside these are closed
    const cell* gate = nullptr;                     ///< if set, what compute_capped() stored; its zeros are closed

    [[nodiscard]] patch_borders<cell> zero_borders() const {
        return {.column = aligned_vector<cell>(2 * rows.column_cells()), .row = std::vector<cell>(2 * letters.size())};
    }

    /// Returns the best score, and the first column that has it.
    striped_result compute(const patch_borders<cell>& entering, patch_borders<cell>& leaving) const {
        const auto covers_all = [this](const box& one) {
            return one.query_begin <= top && top + rows.source().size() <= one.query_end && one.target_begin <= left &&
                   left + letters.size() <= one.target_end;
        };
        if ((allowed && allowed->empty()) || std::ranges::any_of(closed, covers_all)) {
            leaving = zero_borders();
            return {.columns = 0, .best = 0};
        }
        leaving.column = entering.column;
        return run(entering, leaving, letters.size(), leaving.column.data(), 0);
    }

    /// The same with every cell open, and no score above `cap`. A `block` gets the entering column and all others.
    striped_result compute_capped(int cap, const patch_borders<cell>& entering, patch_borders<cell>& leaving,
                                  aligned_vector<cell>* block) const {
        const patch all_open{.rows = rows, .letters = letters, .top = top, .left = left};
        leaving.column = entering.column;
        if (block == nullptr) {
            return all_open.run(entering, leaving, letters.size(), leaving.column.data(), 0, cap);
        }
        const std::size_t cells = rows.column_cells();
        block->resize(std::max(block->size(), (letters.size() + 1) * cells));
        std::copy_n(entering.column.data(), cells, block->data());
        const striped_result best = all_open.run(entering, leaving, letters.size(), block->data(), cells, cap);
        std::copy_n(&(*block)[letters.size() * cells], cells, leaving.column.data());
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
    /// A gap's cells score above 0, and closed ones do not.
    template <class lookup>
    [[nodiscard]] bool has_gap_above(const backward_path& path, cell entering_gap, lookup h) const {
        const gap_costs gaps = rows.scheme().gaps;
        std::int64_t needed = path.value;
        for (std::size_t row = path.row - 1; row > top; --row, needed += gaps.extend) {
            const int score = h(row, path.column);
            if (score == 0 || score == needed + gaps.first()) {
                return score != 0;
            }
        }
        return entering_gap == needed;
    }

    /// The first `count` columns, in runs that have the same rows closed. `leaving.column` must be the entering one.
    striped_result run(const patch_borders<cell>& entering, patch_borders<cell>& leaving, std::size_t count, cell* h,
                       std::size_t stride, int cap = 0) const {
        std::vector<cell> diagonal{entering.corner};
        diagonal.insert(diagonal.end(), entering.row.begin(), entering.row.begin() + std::ssize(letters));
        leaving.row.resize(entering.row.size());
        box_cursor closing(closed);
        box_cursor opening(allowed.value_or(std::span<const box>()));
        aligned_vector<cell> open_rows;
        striped_result best{.columns = 0, .best = 0};
        for (std::size_t first = 0; first < count;) {
            const std::size_t change = std::min(closing.move_to(left + first), opening.move_to(left + first));
            const std::size_t end = std::min(count, change - left);
            const bool is_masked = allowed || gate != nullptr || !closing.met().empty();
            if (is_masked) {
                open_rows.assign(rows.column_cells(), allowed ? 0 : -1);
                set_rows(open_rows, opening.met(), -1);
                set_rows(open_rows, closing.met(), 0);
            }
            const striped_result ran =
                rows.run_patch({.scheme = rows.scheme(),
                                .target = letters.substr(first, end - first),
                                .open_rows = is_masked ? open_rows.data() : nullptr,
                                .gate = gate == nullptr ? nullptr : gate + (first + 1) * rows.column_cells(),
                                .cap = cap,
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
        leaving.corner = leaving.row[letters.size() - 1];
        return best;
    }

    void set_rows(aligned_vector<cell>& column, std::span<const box> boxes, cell value) const {
        for (const box& one : boxes) {
            rows.fill_rows(column.data(), std::max(one.query_begin, top) - top,
                           std::min(one.query_end - top, rows.source().size()), value);
        }
    }
};

}  // namespace swsearch::cpu
