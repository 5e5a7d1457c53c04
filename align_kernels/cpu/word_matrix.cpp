#include "align_kernels/cpu/word_matrix.hpp"

#include <algorithm>
#include <stdexcept>

#include "align_kernels/cpu/backward_path.hpp"
#include "align_kernels/cpu/word_reach.hpp"

namespace swsearch::cpu {
namespace {

/// The bits of a strip's rows that are cells of those query letters.
std::uint64_t bits_of_letters(std::size_t strip, std::size_t begin, std::size_t end) {
    const auto up_to = [top = strip * tile_side](std::size_t row) {
        return row >= top + tile_side ? UINT64_MAX : (std::uint64_t{1} << (row - std::min(row, top))) - 1;
    };
    return up_to(end + 1) & ~up_to(begin + 1);
}

const tile_edge& edge_or_zeros(const std::unique_ptr<tile_edge>& edge) {
    return edge ? *edge : zero_edge;
}

}  // namespace

word_matrix::word_matrix(const profile& query, std::string_view target, const alignment_rules& rules,
                         const simd_kernels& simd, std::size_t most_bytes, const std::stop_token& stop)
    : query_(query),
      target_(target),
      least_score_(rules.least_score),
      kernel_(simd.open_tile),
      bytes_left_(most_bytes),
      stop_(stop),
      scores_(query, target, false) {
    find_reach_of_words(
        query, target, rules, simd, most_bytes,
        [this](tile_place where, const tile_mask& cells) { add_open_cells(where, cells); }, stop);
    for (auto next = tiles_.begin(); next != tiles_.end() && !stop.stop_requested(); ++next) {
        compute(next, true);
    }
}

void word_matrix::spend(std::size_t bytes) {
    if (bytes > bytes_left_) {
        throw std::length_error("a pair's tiles pass the limit on memory");
    }
    bytes_left_ -= bytes;
}

void word_matrix::add_open_cells(tile_place where, const tile_mask& cells) {
    const auto [place, is_new] = tiles_.try_emplace(where);
    spend(is_new ? sizeof(tile) : 0);
    const std::uint64_t rows = bits_of_letters(where.strip, 0, query_.size());
    const std::size_t first = where.column * tile_side;
    const std::size_t columns = std::min(tile_side, target_.size() + 1 - first);
    tile_mask& open = place->second.open;
    for (std::size_t column = first == 0 ? 1 : 0; column < columns; ++column) {
        open[column] |= cells[column] & rows;
    }
}

tile_best word_matrix::sweep(tile_place where, const tile& own, tile_line* all_h) {
    if (own.open == tile_mask{}) {
        right_ = below_ = zero_edge;
        return {.score = 0, .column = 0};
    }
    return kernel_({.gaps = query_.scheme().gaps,
                    .scores = scores_.of(where),
                    .cells = own.open,
                    .left = edge_or_zeros(own.left),
                    .above = edge_or_zeros(own.above),
                    .corner = own.corner,
                    .right = right_,
                    .below = below_,
                    .all_h = all_h});
}

/// Hands the edges that leave the tile to its neighbours. After the first time, it notes those that change.
void word_matrix::compute(tile_map::iterator own, bool is_first_time) {
    const tile_place where = own->first;
    const tile_best before = std::exchange(own->second.best, sweep(where, own->second, nullptr));
    own->second.is_stale = false;
    if (const tile_best now = own->second.best;
        now.score >= least_score_ && (now.score != before.score || now.column != before.column)) {
        ends_.push(
            {now.score, static_cast<std::uint32_t>(where.column * tile_side + now.column), where.strip, &own->second});
    }
    // The neighbours come in the order of the map.
    auto next = std::next(own);
    const auto pass_on = [&](tile_place wanted, auto has_changed) {
        for (int steps = 0; next != tiles_.end() && next->first < wanted; ++steps) {
            next = steps < 3 ? std::next(next) : tiles_.lower_bound(wanted);
        }
        if (next != tiles_.end() && next->first == wanted && has_changed(next->second) && !is_first_time) {
            make_stale(next);
        }
    };
    const auto replace = [this](std::unique_ptr<tile_edge>& entering, const tile_edge& leaving) {
        if (edge_or_zeros(entering) == leaving) {
            return false;
        }
        spend(entering ? 0 : sizeof leaving);
        entering = leaving == zero_edge ? nullptr : std::make_unique<tile_edge>(leaving);
        return true;
    };
    const int corner = below_.h.back();
    pass_on({where.column, where.strip + 1}, [&](tile& other) { return replace(other.above, below_); });
    pass_on({where.column + 1, where.strip}, [&](tile& other) { return replace(other.left, right_); });
    pass_on({where.column + 1, where.strip + 1},
            [&](tile& other) { return std::exchange(other.corner, corner) != corner; });
}

void word_matrix::make_stale(tile_map::iterator own) {
    if (!std::exchange(own->second.is_stale, true)) {
        stale_.push(own);
    }
}

std::optional<scored_alignment> word_matrix::best() {
    while (!stale_.empty() && !stop_.stop_requested()) {
        const auto next = stale_.top();
        stale_.pop();
        compute(next, false);
    }
    while (!ends_.empty() && ends_.top().is_outdated()) {
        ends_.pop();
    }
    if (ends_.empty() || stop_.stop_requested()) {
        return std::nullopt;
    }
    return scored_alignment{.score = ends_.top().score, .path = trace(ends_.top())};
}

void word_matrix::close(const cell_area& cells) {
    for (std::size_t first = cells.frame.target_begin, end = 0; first < cells.frame.target_end; first = end) {
        // These letters' cells lie in one column of tiles.
        const auto column = static_cast<std::uint32_t>((first + 1) / tile_side);
        end = std::min(cells.frame.target_end, (column + 1) * tile_side - 1);
        const box around = cells.box_around(first, end);
        const tile_place last{column, static_cast<std::uint32_t>(around.query_end / tile_side)};
        for (auto next = tiles_.lower_bound({column, static_cast<std::uint32_t>(around.query_begin / tile_side)});
             next != tiles_.end() && next->first <= last; ++next) {
            std::uint64_t changed = 0;
            for (std::size_t letter = first; letter < end; ++letter) {
                const box rows = cells.box_around(letter, letter + 1);
                std::uint64_t& open = next->second.open[(letter + 1) % tile_side];
                const std::uint64_t closed =
                    open & bits_of_letters(next->first.strip, rows.query_begin, rows.query_end);
                changed |= closed;
                open ^= closed;
            }
            if (changed != 0) {
                make_stale(next);
            }
        }
    }
}

alignment word_matrix::trace(best_end end) {
    std::array<tile_line, tile_side> all_h;  // NOLINT(*-member-init): the kernel fills it
    backward_path path{.row = end.strip * tile_side, .column = end.column, .value = end.score};
    while (path.value > 0) {
        const tile_place where{static_cast<std::uint32_t>(path.column / tile_side),
                               static_cast<std::uint32_t>(path.row / tile_side)};
        const tile& own = tiles_.at(where);
        const std::size_t top = where.strip * tile_side;
        const std::size_t left = where.column * tile_side;
        const auto h = [&](std::size_t row, std::size_t column) {
            if (row < top) {
                return column < left ? own.corner : edge_or_zeros(own.above).h[column - left];
            }
            return (column < left ? edge_or_zeros(own.left).h : all_h[column - left])[row - top];
        };
        // Most paths come straight from an edge, which shows without the tile's other cells.
        const std::size_t straight = 1 + std::min(path.row - top, path.column - left);
        bool is_open = !path.so_far.columns.empty() && path.last_step == alignment::pair;
        std::int64_t value = path.value;
        for (std::size_t back = 0; back < straight && is_open; ++back) {
            is_open = value > 0 && (own.open[path.column - back - left] >> (path.row - back - top) & 1U) != 0;
            value -= is_open ? query_.score(path.row - back - 1, target_[path.column - back - 1]) : 0;
        }
        if (is_open && value == h(path.row - straight, path.column - straight)) {
            path.go_straight(straight, value);
            continue;
        }
        sweep(where, own, all_h.data());
        const auto gap_from_above = [&](std::size_t column) { return edge_or_zeros(own.above).gap[column - left]; };
        path.cross({.query = query_, .target = target_, .first_row = top, .first_column = left}, h, gap_from_above);
    }
    return std::move(path).finish();
}

}  // namespace swsearch::cpu
