// A pair's matrix, for finding all of its alignments by alignment_rules.hpp, unless they start from words.
//
// One sweep computes the matrix in patches, and keeps the borders that enter those with a high score, and those that
// enter the patches just above and before them:
//
//     . . . . . . . . .      # has a cell that reaches the least score
//     . + + . . . . . .      + is kept, since an alignment may start in it
//     . + # + . . + + .
//     . . + # . . + # .
//
// An alignment is traced patch by patch. Then the cells that it hides are closed, the kept patches under them are
// computed again, and so are their kept neighbours for as long as borders change.
//
// Closing cells only lowers scores, so a border from a patch that was not kept stays an upper bound. A path that is
// traced to its start within kept patches is real, and so it is the best. One that leaves them makes the sweep run
// again and keep all.
//
// A *gated* matrix also closes the cells that score 0 under the cap, for which each patch has a second set of borders.
// That doubles the work near alignments, and cannot change a best alignment that has no break. So a small matrix is
// gated only once its best alignment has one. A large one is gated from the start, which keeps the wakes narrow.
//
// If the scan has found the pair's seeds, only the patches of their seed_area are computed, and all of those are kept.
// Clusters of seeds can be swept apart, each in a matrix of its own, and then joined.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "align_kernels/cpu/lifted_borders.hpp"
#include "align_kernels/cpu/patch.hpp"
#include "align_kernels/cpu/query_strips.hpp"
#include "align_kernels/cpu/seed_area.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch::cpu {

struct patch_limits {
    std::size_t width;
    std::size_t bytes;  ///< for borders and masks
    bool is_gated_at_once;
};

/// Borders are kept as `stored`. If that is wider than the cells, any call may throw scores_too_far_apart.
template <class cell, class stored = cell>
class patchwork final : public open_matrix {
public:
    /// No alignment scores more than `score`. `block` is scratch memory. All arguments must outlive this. After a stop
    /// there are no more alignments. One of the two sweeps must come first.
    patchwork(const profile& query, query_strips<cell>& strips, std::string_view target, int score,
              const alignment_rules& rules, patch_limits limits, aligned_vector<cell>& block,
              const std::stop_token& stop)
        : query_(query),
          strips_(strips),
          target_(target),
          rules_(rules),
          stop_(stop),
          most_bytes_(limits.bytes),
          height_(strips.height()),
          width_(limits.width),
          columns_(divide_up(target.size(), width_)),
          block_(block),
          may_gate_(score > rules.max_drop),
          is_gated_(may_gate_ && limits.is_gated_at_once),
          // A framed alignment reaches the least score only at its very end.
          keeps_all_(rules.frame.width > 0 && query.size() > 2 * width_ && target.size() < 4 * query.size()) {}

    void sweep_all() {
        kept_.clear();
        ends_.clear();
        bytes_ = 0;
        for (std::size_t column = 0; column < columns_; ++column) {
            for (std::size_t strip = 0; strip < strips_.size(); ++strip) {
                if (stop_.stop_requested()) {
                    return;
                }
                kept_patch& own = *find({column, strip}, true);
                compute_first({column, strip}, own);
                pass_on({column, strip}, sweep_kind::all);
            }
            for (std::size_t strip = 0; strip < strips_.size() && column > 0; ++strip) {
                if (const place before{column - 1, strip}; !is_worth_keeping(before)) {
                    bytes_ -= kept_.extract(before).mapped().bytes();
                }
            }
        }
    }

    /// Adds those patches to the area's core, and computes until the area stops growing. The matrix must be gated at
    /// once, and its patches must be the area's.
    void sweep_around(std::vector<patch_place> joining, seed_area& area) {
        for (; !joining.empty() || (!stale_.empty() && !stop_.stop_requested()); joining = area.leaks(stop_)) {
            std::ranges::for_each(joining, [&](place where) { add(area.add_to_core(where)); });
            while (!stale_.empty() && !stop_.stop_requested()) {
                const place where = stale_.extract(stale_.begin()).value();
                kept_patch& own = kept_.at(where);
                compute_first(where, own);
                if (own.needs_gate() || std::max<int>(own.end.score, own.entering.highest()) >= area.floor()) {
                    add(area.add_to_core(where));
                    stale_.erase(where);
                }
                pass_on(where, sweep_kind::around_seeds);
            }
        }
    }

    /// Takes the patches of a matrix that was swept around other seeds of the same pair. Where both have a patch,
    /// neither knew all that enters it, so another sweep must follow.
    void take_over(patchwork& other) {
        kept_.merge(other.kept_);
        for (const auto& [where, twin] : other.kept_) {
            other.ends_.erase(twin.end);
            other.bytes_ -= twin.bytes();
            make_stale_with_sources(where);
        }
        ends_.merge(other.ends_);
        spend(other.bytes_);
    }

    [[nodiscard]] std::optional<scored_alignment> best() override {
        while (!stale_.empty() && !stop_.stop_requested()) {
            const place where = stale_.extract(stale_.begin()).value();
            compute_again(where, kept_.at(where));
            pass_on(where, sweep_kind::after_closing);
        }
        while (!ends_.empty() && !stop_.stop_requested()) {
            const int score = ends_.begin()->score;
            std::optional<alignment> path = trace(*ends_.begin());
            if (!path) {
                keeps_all_ = true;
            } else if (may_gate_ && !is_gated_ && has_break(query_, target_, *path, rules_.max_drop)) {
                is_gated_ = true;
            } else {
                return scored_alignment{.score = score, .path = std::move(*path)};
            }
            sweep_all();
        }
        return std::nullopt;
    }

    void close(const cell_area& cells) override {
        const cell_area* corridor = cells.rows.empty() ? nullptr : &corridors_.emplace_back(cells);
        for (std::size_t first = cells.frame.target_begin, end = 0; first < cells.frame.target_end; first = end) {
            end = std::min(cells.frame.target_end, (first / width_ + 1) * width_);
            const box some = cells.box_around(first, end);
            const box in_every_column{cells.box_around(end - 1, end).query_begin,
                                      cells.box_around(first, first + 1).query_end, first, end};
            for (place where{first / width_, some.query_begin / height_}; where.strip * height_ < some.query_end;
                 ++where.strip) {
                if (corridor == nullptr || (in_every_column.query_begin <= where.strip * height_ &&
                                            (where.strip + 1) * height_ <= in_every_column.query_end)) {
                    close_in(where, in_every_column);
                } else {
                    closed_[where].corridors.push_back(corridor);
                }
                if (kept_.contains(where)) {
                    stale_.insert(where);
                }
            }
        }
    }

private:
    using place = patch_place;
    using borders = patch_borders<stored>;
    static constexpr bool is_lifted = !std::is_same_v<cell, stored>;
    enum class sweep_kind : std::uint8_t { all, around_seeds, after_closing };

    /// The first column of a patch with its best score.
    struct best_end {
        int score;
        std::size_t column;  ///< of the target, from 1
        std::size_t strip;

        bool operator<(const best_end& other) const {
            return std::tie(other.score, column, strip) < std::tie(score, other.column, other.strip);
        }
    };

    struct kept_patch {
        borders entering;
        /// Closing cells does not change these. There are none where the cap cannot matter: during a sweep, since they
        /// would equal the others, and after it, since no score in the patch is higher than under the cap.
        borders entering_capped{};
        best_end end{};

        [[nodiscard]] bool needs_gate() const { return !entering_capped.row.empty(); }
        [[nodiscard]] std::size_t bytes() const { return entering.bytes() + entering_capped.bytes(); }
    };

    /// A list of boxes, until the columns meet so many that a mask is quicker.
    struct closed_cells {
        std::vector<box> boxes;
        std::size_t columns = 0;    ///< of all the boxes
        aligned_vector<cell> mask;  ///< laid out as a gate
        std::vector<const cell_area*> corridors;
    };

    void close_in(place where, const box& cells) {
        constexpr std::size_t most_boxes_in_a_column = 4;
        closed_cells& own = closed_[where];
        own.boxes.push_back(cells);
        own.columns += cells.target_end - cells.target_begin;
        if (own.columns > most_boxes_in_a_column * width_) {
            const std::size_t had = own.mask.size();
            bare_patch(where).close_in_gate(own.mask, std::exchange(own.boxes, {}));
            most_bytes_ -= std::min(most_bytes_, (own.mask.size() - had) * sizeof(cell));
            spend(0);
        }
    }

    void spend(std::size_t bytes) {
        if (bytes_ += bytes; bytes_ > most_bytes_) {
            throw std::length_error("a pair's patches pass the limit on memory");
        }
    }

    /// With all cells open.
    [[nodiscard]] patch<cell> bare_patch(place where) const {
        return {.rows = strips_[where.strip],
                .letters = target_.substr(where.column * width_, width_),
                .top = where.strip * height_,
                .left = where.column * width_};
    }

    /// Without the cells that the cap closes. It lasts until the next call.
    [[nodiscard]] patch<cell> patch_at(place where) {
        patch<cell> made = bare_patch(where);
        if (const auto found = closed_.find(where); found != closed_.end()) {
            const closed_cells& own = found->second;
            made.closed = own.boxes;
            made.gate = own.mask.empty() ? nullptr : own.mask.data();
            if (!own.corridors.empty()) {
                mask_ = own.mask;
                std::ranges::for_each(own.corridors, [&](const cell_area* one) { made.close_in_gate(mask_, *one); });
                made.gate = mask_.data();
            }
            std::ranges::sort(made.closed, {}, &box::target_begin);
        }
        return made;
    }

    /// Calls work(entering, leaving) with borders in the kernel's cells.
    striped_result in_cells(const borders& entering, borders& leaving, auto work) {
        if constexpr (is_lifted) {
            lifted_.narrow(entering);
            const striped_result best = work(lifted_.entering, lifted_.leaving);
            lifted_.widen(leaving);
            return {.columns = best.columns, .best = lifted_.lift(best.best)};
        } else {
            return work(entering, leaving);
        }
    }

    striped_result compute(const patch<cell>& cells, const borders& entering) {
        return in_cells(entering, leaving_, [&](const auto& in, auto& out) { return cells.compute(in, out); });
    }

    striped_result compute_capped(const patch<cell>& cells, const borders& entering, aligned_vector<cell>* block) {
        return in_cells(entering, leaving_capped_, [&](const auto& in, auto& out) {
            return cells.compute_capped(rules_.max_drop + 1, in, out, block);
        });
    }

    /// The gate lasts until the next call.
    void add_gate(patch<cell>& cells, const kept_patch& own) {
        compute_capped(cells, own.entering_capped, &gate_);
        if (cells.gate != nullptr) {
            const std::size_t count = (cells.letters.size() + 1) * cells.rows.column_cells();
            std::transform(cells.gate, cells.gate + count, gate_.begin(), gate_.begin(), std::bit_and<cell>{});
        }
        cells.gate = gate_.data();
    }

    /// Null outside the matrix, and unless `make` for a patch that is not kept.
    kept_patch* find(place where, bool make) {
        if (const auto found = kept_.find(where); found != kept_.end()) {
            return &found->second;
        }
        if (!make || where.column >= columns_ || where.strip >= strips_.size()) {
            return nullptr;
        }
        kept_patch& made =
            kept_.emplace(where, kept_patch{.entering = bare_patch(where).template zero_borders<stored>()})
                .first->second;
        spend(made.bytes());
        return &made;
    }

    /// Keeps the patches. A new one gets its borders when the kept patches before it are computed again.
    void add(std::span<const place> patches) {
        for (const place where : patches) {
            if (!kept_.contains(where)) {
                find(where, true);
                make_stale_with_sources(where);
            }
        }
    }

    void make_stale_with_sources(place where) {
        for (const place other : {where,
                                  {where.column - 1, where.strip - 1},
                                  {where.column - 1, where.strip},
                                  {where.column, where.strip - 1}}) {
            if (kept_.contains(other)) {
                stale_.insert(other);
            }
        }
    }

    void keep_capped_borders(kept_patch& own) {
        if (!own.needs_gate()) {
            own.entering_capped = own.entering;
            spend(own.entering.bytes());
        }
    }

    void drop_capped_borders(kept_patch& own) { bytes_ -= std::exchange(own.entering_capped, {}).bytes(); }

    void note_best(place where, kept_patch& own, striped_result best) {
        ends_.erase(own.end);
        own.end = {.score = best.best, .column = where.column * width_ + best.columns, .strip = where.strip};
        if (best.best >= rules_.least_score) {
            ends_.insert(own.end);
        }
    }

    // These two set the borders that leave the patch.

    void compute_first(place where, kept_patch& own) {
        patch<cell> cells = patch_at(where);
        if (is_gated_) {
            // Far from strong alignments no score reaches the cap, so the scores under it are the true ones.
            if (!closed_.contains(where) && (!own.needs_gate() || own.entering.is_within(own.entering_capped))) {
                const borders& capped = own.needs_gate() ? own.entering_capped : own.entering;
                const striped_result best = compute_capped(cells, capped, nullptr);
                if (best.best <= rules_.max_drop && capped.is_within(own.entering)) {
                    leaving_ = leaving_capped_;
                    drop_capped_borders(own);
                    note_best(where, own, best);
                    return;
                }
            }
            keep_capped_borders(own);
            add_gate(cells, own);
        }
        note_best(where, own, compute(cells, own.entering));
    }

    void compute_again(place where, kept_patch& own) {
        patch<cell> cells = patch_at(where);
        if (!own.needs_gate() || cells.is_all_closed() || own.entering.is_within(own.entering_capped)) {
            if (const striped_result best = compute(cells, own.entering);
                !own.needs_gate() || best.best <= rules_.max_drop) {
                drop_capped_borders(own);
                note_best(where, own, best);
                return;
            }
        }
        add_gate(cells, own);
        note_best(where, own, compute(cells, own.entering));
    }

    /// Hands the borders that leave the patch to its neighbours. A sweep of all makes those, and any other notes the
    /// ones that change.
    void pass_on(place where, sweep_kind kind) {
        const auto pass = [&](place next, auto side) {
            kept_patch* neighbour = find(next, kind == sweep_kind::all);
            if (neighbour == nullptr) {
                return;
            }
            bool has_changed = neighbour->entering.*side != leaving_.*side;
            if (is_gated_ && kind != sweep_kind::after_closing &&
                (neighbour->needs_gate() || leaving_capped_.*side != leaving_.*side)) {
                keep_capped_borders(*neighbour);
                has_changed = has_changed || neighbour->entering_capped.*side != leaving_capped_.*side;
                neighbour->entering_capped.*side = leaving_capped_.*side;
            }
            neighbour->entering.*side = leaving_.*side;
            if (has_changed && kind != sweep_kind::all) {
                stale_.insert(next);
            }
        };
        pass({where.column, where.strip + 1}, &borders::row);
        pass({where.column + 1, where.strip}, &borders::column);
        pass({where.column + 1, where.strip + 1}, &borders::corner);
    }

    [[nodiscard]] bool is_worth_keeping(place where) {
        const auto is_high = [&](std::size_t across, std::size_t down) {
            const kept_patch* near = find({where.column + across, where.strip + down}, false);
            return near != nullptr && near->end.score >= rules_.least_score;
        };
        return keeps_all_ || is_high(0, 0) || is_high(0, 1) || is_high(1, 0) || is_high(1, 1);
    }

    /// As backward_path::cross_straight, where no alignment has closed a cell of the patch.
    [[nodiscard]] bool cross_straight(backward_path& path, place where, const kept_patch& own) const {
        if (closed_.contains(where)) {
            return false;
        }
        const patch<cell> cells = bare_patch(where);
        const auto h = [&](std::size_t row, std::size_t column) { return cells.h_outside(own.entering, row, column); };
        // Under the cap, each cell scores at least as much as the straight path gives it.
        const auto are_open = [&](std::size_t row, std::size_t column, std::size_t pairs) {
            if (!own.needs_gate()) {
                return true;
            }
            int capped = cells.h_outside(own.entering_capped, row, column);
            return std::ranges::all_of(std::views::iota(std::size_t{0}, pairs), [&](std::size_t step) {
                capped = std::min(capped + query_.score(row + step, target_[column + step]), rules_.max_drop + 1);
                return capped > 0;
            });
        };
        return path.cross_straight(
            {.query = query_, .target = target_, .first_row = cells.top + 1, .first_column = cells.left + 1}, h,
            are_open);
    }

    /// Nothing if the path leaves the patches that are kept.
    [[nodiscard]] std::optional<alignment> trace(best_end end) {
        backward_path path{.row = end.strip * height_ + 1, .column = end.column, .value = end.score};
        while (path.value > 0) {
            const place where{(path.column - 1) / width_, (path.row - 1) / height_};
            const kept_patch* own = find(where, false);
            if (own == nullptr) {
                return std::nullopt;
            }
            if (cross_straight(path, where, *own)) {
                continue;
            }
            patch<cell> cells = patch_at(where);
            if (own->needs_gate()) {
                add_gate(cells, *own);
            }
            in_cells(own->entering, leaving_, [&](const auto& in, auto& out) {
                cells.follow(path, query_, target_, in, out, block_, lifted_.lift);
                return striped_result{};
            });
        }
        return std::move(path).finish();
    }

    const profile& query_;
    query_strips<cell>& strips_;
    std::string_view target_;
    const alignment_rules& rules_;
    const std::stop_token& stop_;
    std::size_t most_bytes_;
    std::size_t height_;
    std::size_t width_;
    std::size_t columns_;  ///< of patches
    std::map<place, closed_cells> closed_;
    std::deque<cell_area> corridors_;
    aligned_vector<cell>& block_;
    bool may_gate_;
    bool is_gated_;

    std::map<place, kept_patch> kept_;
    std::size_t bytes_ = 0;
    std::set<best_end> ends_;  ///< of the patches that reach the least score
    std::set<place> stale_;
    borders leaving_;
    borders leaving_capped_;
    lifted_borders lifted_;
    aligned_vector<cell> gate_;
    aligned_vector<cell> mask_;
    bool keeps_all_;
};

}  // namespace swsearch::cpu
