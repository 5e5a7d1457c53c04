// A rectangle of a pair's matrix, computed from its borders, in which some cells are closed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "align_kernels/cpu/backward_path.hpp"
#include "align_kernels/cpu/striped_query.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch::cpu {

/// In the order of a sweep, in which a patch comes after all that it depends on.
struct patch_place {
    std::size_t column;
    std::size_t strip;

    auto operator<=>(const patch_place&) const = default;
};

/// Unlike std::ranges::max, this takes whole vectors.
template <class cell>
[[nodiscard]] cell highest_of(std::span<const cell> scores, cell least) {
    return std::accumulate(scores.begin(), scores.end(), least, [](cell a, cell b) { return std::max(a, b); });
}

/// What enters a patch from above and from the left, or what leaves it below and on the right.
template <class cell>
struct patch_borders {
    aligned_vector<cell> column{};  ///< H and then E, laid out for the kernel
    std::vector<cell> row{};        ///< H, and then the F that it gives the next row
    cell corner = 0;

    [[nodiscard]] std::size_t bytes() const { return (column.size() + row.size()) * sizeof(cell); }
    [[nodiscard]] cell highest() const { return highest_of<cell>(row, highest_of<cell>(column, corner)); }
    /// Whether no score is higher than the other's. A gap's score below 0 is as good as 0.
    [[nodiscard]] bool is_within(const patch_borders& other) const {
        // Without a way out, the loop takes whole vectors.
        const auto are_within = [](std::span<const cell> own, std::span<const cell> others) {
            int higher = 0;
            for (std::size_t index = 0; index < own.size(); ++index) {
                higher |= own[index] > others[index] && own[index] > 0 ? 1 : 0;
            }
            return higher == 0;
        };
        return corner <= other.corner && are_within(row, other.row) && are_within(column, other.column);
    }
};

/// Turns a cell into its score; see lifted_borders.hpp.
struct score_lift {
    int above = 0;
    int by = 0;

    int operator()(int cell) const { return cell > above ? cell + by : cell; }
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

template <class cell>
struct patch {
    const striped_query<cell>& rows;
    std::string_view letters;
    std::size_t top;   ///< the number of rows above it
    std::size_t left;  ///< and of columns before it
    // Boxes reach into the patch, and are in the order of their first columns.
    std::vector<box> closed{};
    const cell* gate = nullptr;  ///< if set, laid out as compute_capped() stores cells; its zeros are closed

    template <class stored = cell>
    [[nodiscard]] patch_borders<stored> zero_borders() const {
        return {.column = aligned_vector<stored>(2 * rows.column_cells()),
                .row = std::vector<stored>(2 * letters.size())};
    }

    /// Gives a gate zeros in boxes that lie within the patch's columns. An empty one is all open at first.
    void close_in_gate(aligned_vector<cell>& cells, std::span<const box> boxes) const {
        cells.resize((letters.size() + 1) * rows.column_cells(), -1);
        for (const box& one : boxes) {
            for (std::size_t column = one.target_begin; column < one.target_end; ++column) {
                close_rows(&cells[(column - left + 1) * rows.column_cells()], one);
            }
        }
    }

    /// The same for a corridor, wherever it lies.
    void close_in_gate(aligned_vector<cell>& cells, const cell_area& corridor) const {
        const std::size_t count = rows.column_cells();
        cells.resize((letters.size() + 1) * count, -1);
        // The corridor only moves down, so each column differs from the one before in a few rows.
        aligned_vector<cell> open(count, -1);
        std::size_t first_closed = 0;
        std::size_t end_closed = 0;
        const auto inside = [&](std::size_t row) { return std::clamp(row, top, top + rows.source().size()) - top; };
        for (std::size_t column = std::max(left, corridor.frame.target_begin);
             column < std::min(left + letters.size(), corridor.frame.target_end); ++column) {
            const box own = corridor.box_around(column, column + 1);
            for (; end_closed < inside(own.query_end); ++end_closed) {
                open[rows.place(end_closed)] = 0;
            }
            for (; first_closed < inside(own.query_begin); ++first_closed) {
                open[rows.place(first_closed)] = -1;
            }
            cell* const gate_column = &cells[(column - left + 1) * count];
            std::transform(open.begin(), open.end(), gate_column, gate_column, std::bit_and<cell>{});
        }
    }

    /// Whether one box closes it all.
    [[nodiscard]] bool is_all_closed() const {
        return std::ranges::any_of(closed, [this](const box& one) {
            return one.query_begin <= top && top + rows.source().size() <= one.query_end && one.target_begin <= left &&
                   left + letters.size() <= one.target_end;
        });
    }

    /// Returns the best score, and the first column that has it.
    striped_result compute(const patch_borders<cell>& entering, patch_borders<cell>& leaving) const {
        if (is_all_closed()) {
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

    /// The H of a cell in the row above the patch, or in the column before it.
    template <class stored>
    [[nodiscard]] int h_outside(const patch_borders<stored>& entering, std::size_t row, std::size_t column) const {
        if (row > top) {
            return entering.column[rows.place(row - top - 1)];
        }
        return column > left ? entering.row[column - left - 1] : entering.corner;
    }

    /// Takes the path back to its start, or out of the patch. `leaving` and `block` are scratch memory.
    void follow(backward_path& path, const profile& query, std::string_view target, const patch_borders<cell>& entering,
                patch_borders<cell>& leaving, aligned_vector<cell>& block, score_lift lift = {}) const {
        const std::size_t cells = rows.column_cells();
        block.resize(std::max(block.size(), (path.column - left + 1) * cells));
        leaving.column = entering.column;
        std::copy_n(entering.column.data(), cells, block.data());
        run(entering, leaving, path.column - left, block.data(), cells);
        const auto h = [&](std::size_t row, std::size_t column) -> int {
            return lift(row > top ? block[(column - left) * cells + rows.place(row - top - 1)]
                                  : h_outside(entering, row, column));
        };
        path.cross({.query = query, .target = target, .first_row = top + 1, .first_column = left + 1}, h,
                   [&](std::size_t column) { return lift(entering.row[letters.size() + column - left - 1]); });
    }

private:
    /// The first `count` columns, in runs that have the same rows closed. `leaving.column` must be the entering one.
    striped_result run(const patch_borders<cell>& entering, patch_borders<cell>& leaving, std::size_t count, cell* h,
                       std::size_t stride, int cap = 0) const {
        std::vector<cell> diagonal{entering.corner};
        diagonal.insert(diagonal.end(), entering.row.begin(), entering.row.begin() + std::ssize(letters));
        leaving.row.resize(entering.row.size());
        box_cursor closing(closed);
        aligned_vector<cell> open_rows;
        striped_result best{.columns = 0, .best = 0};
        for (std::size_t first = 0; first < count;) {
            const std::size_t end = std::min(count, closing.move_to(left + first) - left);
            const bool is_masked = gate != nullptr || !closing.met().empty();
            if (is_masked) {
                open_rows.assign(rows.column_cells(), -1);
                for (const box& one : closing.met()) {
                    close_rows(open_rows.data(), one);
                }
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

    void close_rows(cell* column, const box& cells) const {
        rows.fill_rows(column, std::max(cells.query_begin, top) - top,
                       std::min(cells.query_end - top, rows.source().size()), 0);
    }
};

}  // namespace swsearch::cpu
