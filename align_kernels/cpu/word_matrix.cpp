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

constexpr tile_edge<std::int32_t> zero_edge;

const tile_edge<std::int32_t>& edge_or_zeros(const std::unique_ptr<tile_edge<std::int32_t>>& edge) {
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
        [this](tile_place where, const tile_mask& cells) { add_tile(where, cells); }, stop);
    column_starts_.push_back(places_.size());
    tiles_.resize(places_.size());
    for (tile_number next = 0; next < tiles_.size() && !stop.stop_requested(); ++next) {
        compute(next, true);
    }
}

void word_matrix::spend(std::size_t bytes) {
    if (bytes > bytes_left_) {
        throw std::length_error("a pair's tiles pass the limit on memory");
    }
    bytes_left_ -= bytes;
}

void word_matrix::add_tile(tile_place where, const tile_mask& cells) {
    spend(sizeof(tile_place) + sizeof(tile_mask) + sizeof(tile));
    column_starts_.resize(where.column + 1, places_.size());
    places_.push_back(where);
    const std::uint64_t rows = bits_of_letters(where.strip, 0, query_.size());
    const std::size_t first = where.column * tile_side;
    const std::size_t columns = std::min(tile_side, target_.size() + 1 - first);
    tile_mask& open = open_.emplace_back();
    for (std::size_t column = first == 0 ? 1 : 0; column < columns; ++column) {
        open[column] = cells[column] & rows;
    }
}

/// The first tile that is not before that place, or the number of tiles.
word_matrix::tile_number word_matrix::first_from(tile_place where) const {
    if (where.column + 1 >= column_starts_.size()) {
        return places_.size();
    }
    return std::ranges::lower_bound(places_.begin() + column_starts_[where.column],
                                    places_.begin() + column_starts_[where.column + 1], where.strip, {},
                                    &tile_place::strip) -
           places_.begin();
}

tile_best word_matrix::sweep(tile_number own, line* all_h) {
    const tile_mask& open = open_[own];
    if (open == tile_mask{}) {
        right_ = below_ = zero_edge;
        return {.score = 0, .column = 0};
    }
    return kernel_({.gaps = query_.scheme().gaps,
                    .scores = scores_.of(places_[own]),
                    .left = edge_or_zeros(tiles_[own].left),
                    .above = edge_or_zeros(tiles_[own].above),
                    .corner = tiles_[own].corner,
                    .right = right_,
                    .below = below_},
                   open, all_h);
}

/// Hands the edges that leave the tile to its neighbours. After the first time, it notes those that change.
void word_matrix::compute(tile_number own, bool is_first_time) {
    const tile_place where = places_[own];
    const tile_best now = sweep(own, nullptr);
    const tile_best before = std::exchange(tiles_[own].best, now);
    tiles_[own].is_stale = false;
    if (now.score >= least_score_ && (now.score != before.score || now.column != before.column)) {
        ends_.push({now.score, static_cast<std::uint32_t>(where.column * tile_side + now.column), own});
    }
    // Returns the first tile after the wanted place.
    const auto pass_on = [&](tile_number next, tile_place wanted, auto has_changed) {
        if (next == places_.size() || places_[next] != wanted) {
            return next;
        }
        if (has_changed(tiles_[next]) && !is_first_time) {
            make_stale(next);
        }
        return next + 1;
    };
    const auto replace = [this](std::unique_ptr<edge>& entering, const edge& leaving) {
        if (edge_or_zeros(entering) == leaving) {
            return false;
        }
        if (entering) {
            *entering = leaving;
        } else {
            spend(sizeof leaving);
            entering = std::make_unique<edge>(leaving);
        }
        return true;
    };
    const int corner = below_.h.back();
    const tile_place beside{where.column + 1, where.strip};
    pass_on(own + 1, {where.column, where.strip + 1}, [&](tile& other) { return replace(other.above, below_); });
    const tile_number next =
        pass_on(first_from(beside), beside, [&](tile& other) { return replace(other.left, right_); });
    pass_on(next, {where.column + 1, where.strip + 1},
            [&](tile& other) { return std::exchange(other.corner, corner) != corner; });
}

void word_matrix::make_stale(tile_number own) {
    if (!std::exchange(tiles_[own].is_stale, true)) {
        stale_.push(own);
    }
}

std::optional<scored_alignment> word_matrix::best() {
    while (!stale_.empty() && !stop_.stop_requested()) {
        const tile_number next = stale_.top();
        stale_.pop();
        compute(next, false);
    }
    const auto is_outdated = [this](best_end end) {
        const tile_best now = tiles_[end.owner].best;
        return end.score != now.score || end.column % tile_side != now.column;
    };
    while (!ends_.empty() && is_outdated(ends_.top())) {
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
        for (tile_number next = first_from({column, static_cast<std::uint32_t>(around.query_begin / tile_side)});
             next < places_.size() && places_[next] <= last; ++next) {
            const auto bits_in = [&, strip = places_[next].strip](std::size_t letter) {
                const box rows = cells.box_around(letter, letter + 1);
                return bits_of_letters(strip, rows.query_begin, rows.query_end);
            };
            // Neither end of the rows ever falls, so all columns are alike if the first and the last are full.
            const bool are_all_full = (bits_in(first) & bits_in(end - 1)) == UINT64_MAX;
            tile_mask& open = open_[next];
            std::uint64_t changed = 0;
            for (std::size_t letter = first; letter < end; ++letter) {
                std::uint64_t& own = open[(letter + 1) % tile_side];
                const std::uint64_t closed = are_all_full ? own : own & bits_in(letter);
                changed |= closed;
                own ^= closed;
            }
            if (changed != 0) {
                make_stale(next);
            }
        }
    }
}

alignment word_matrix::trace(best_end end) {
    std::array<line, tile_side> all_h;  // NOLINT(*-member-init): the kernel fills it
    backward_path path{.row = places_[end.owner].strip * tile_side, .column = end.column, .value = end.score};
    while (path.value > 0) {
        const tile_place where{static_cast<std::uint32_t>(path.column / tile_side),
                               static_cast<std::uint32_t>(path.row / tile_side)};
        const tile_number number = first_from(where);
        const tile& own = tiles_[number];
        const tile_mask& open = open_[number];
        const std::size_t top = where.strip * tile_side;
        const std::size_t left = where.column * tile_side;
        const auto h = [&](std::size_t row, std::size_t column) {
            if (row < top) {
                return column < left ? own.corner : edge_or_zeros(own.above).h[column - left];
            }
            return (column < left ? edge_or_zeros(own.left).h : all_h[column - left])[row - top];
        };
        const auto are_open = [&](std::size_t row, std::size_t column, std::size_t pairs) {
            std::uint64_t all = 1;
            for (std::size_t step = 1; step <= pairs; ++step) {
                all &= open[column + step - left] >> (row + step - top);
            }
            return all != 0;
        };
        const matrix_part part{.query = query_, .target = target_, .first_row = top, .first_column = left};
        if (path.cross_straight(part, h, are_open)) {
            continue;
        }
        sweep(number, all_h.data());
        const auto gap_from_above = [&](std::size_t column) { return edge_or_zeros(own.above).gap[column - left]; };
        path.cross(part, h, gap_from_above);
    }
    return std::move(path).finish();
}

}  // namespace swsearch::cpu
