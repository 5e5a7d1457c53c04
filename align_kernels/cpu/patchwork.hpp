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
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <vector>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/patch.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch::cpu {

template <class cell>
class patchwork final : public open_matrix {
public:
    /// `strips` are the query's rows in order. All but the last fill their columns. No alignment scores more than
    /// `score`. `block` is scratch memory. All arguments must outlive this. After a stop there are no more alignments.
    patchwork(const profile& query, std::span<const striped_query<cell>> strips, std::string_view target, int score,
              const alignment_rules& rules, const aligner_memory& memory, aligned_vector<cell>& block,
              const std::stop_token& stop)
        : query_(query),
          strips_(strips),
          target_(target),
          rules_(rules),
          stop_(stop),
          most_bytes_(memory.border_bytes),
          height_(strips.front().column_cells()),
          // Narrow patches make each alignment cheap, and wide ones have few borders.
          width_(std::clamp(strips.size() * height_ * target.size() >> 25U, memory.patch_columns,
                            16 * memory.patch_columns)),
          columns_(divide_up(target.size(), width_)),
          block_(block),
          may_gate_(score > rules.max_drop),
          is_gated_(may_gate_ && query.size() * target.size() > memory.most_ungated_cells) {
        sweep();
    }

    [[nodiscard]] std::optional<scored_alignment> best() override {
        while (!stale_.empty() && !stop_.stop_requested()) {
            compute(stale_.extract(stale_.begin()).value(), false);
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
            sweep();
        }
        return std::nullopt;
    }

    void close(const cell_area& cells) override {
        const std::size_t step = cells.rows.empty() ? width_ : 1;
        for (std::size_t first = cells.frame.target_begin, end = 0; first < cells.frame.target_end; first = end) {
            end = std::min(cells.frame.target_end, (first / step + 1) * step);
            const box some = cells.box_around(first, end);
            for (place where{first / width_, some.query_begin / height_}; where.strip * height_ < some.query_end;
                 ++where.strip) {
                close_in(where, some);
                if (kept_.contains(where)) {
                    stale_.insert(where);
                }
            }
        }
    }

private:
    /// In the order of the sweep, in which a patch comes after all that it depends on.
    struct place {
        std::size_t column;
        std::size_t strip;

        auto operator<=>(const place&) const = default;
    };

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
        patch_borders<cell> entering;
        patch_borders<cell> entering_capped{};  ///< if the matrix is gated; closing cells does not change these
        best_end end{};

        [[nodiscard]] std::size_t bytes() const { return entering.bytes() + entering_capped.bytes(); }
    };

    /// A list of boxes, until the columns meet so many that a mask is quicker.
    struct closed_cells {
        std::vector<box> boxes;
        std::size_t columns = 0;    ///< of all the boxes
        aligned_vector<cell> mask;  ///< laid out as a gate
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

    /// Without the cells that the cap closes.
    [[nodiscard]] patch<cell> patch_at(place where) const {
        patch<cell> made = bare_patch(where);
        if (const auto found = closed_.find(where); found != closed_.end()) {
            made.closed = found->second.boxes;
            made.gate = found->second.mask.empty() ? nullptr : found->second.mask.data();
            std::ranges::sort(made.closed, {}, &box::target_begin);
        }
        return made;
    }

    /// The gate lasts until the next call.
    void add_gate(patch<cell>& cells, const kept_patch& own) {
        cells.compute_capped(rules_.max_drop + 1, own.entering_capped, leaving_capped_, &gate_);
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
        kept_patch& made = kept_.emplace(where, kept_patch{.entering = bare_patch(where).zero_borders()}).first->second;
        if (is_gated_) {
            made.entering_capped = made.entering;
        }
        spend(made.bytes());
        return &made;
    }

    /// Sets the borders that leave the patch.
    striped_result compute_cells(place where, const kept_patch& own, bool is_first_time) {
        patch<cell> cells = patch_at(where);
        if (is_gated_) {
            // Far from strong alignments no score reaches the cap, so the scores under it are the true ones.
            if (is_first_time && !closed_.contains(where) && own.entering.is_like(own.entering_capped)) {
                const striped_result best =
                    cells.compute_capped(rules_.max_drop + 1, own.entering_capped, leaving_capped_, nullptr);
                if (best.best <= rules_.max_drop) {
                    leaving_ = leaving_capped_;
                    return best;
                }
            }
            add_gate(cells, own);
        }
        return cells.compute(own.entering, leaving_);
    }

    /// Hands the borders that leave the patch to its neighbours. Unless that makes them, it notes those that change.
    void compute(place where, bool make) {
        kept_patch& own = *find(where, make);
        const striped_result best = compute_cells(where, own, make);
        ends_.erase(own.end);
        own.end = {.score = best.best, .column = where.column * width_ + best.columns, .strip = where.strip};
        if (best.best >= rules_.least_score) {
            ends_.insert(own.end);
        }
        const auto pass_on = [&](place next, auto side) {
            kept_patch* neighbour = find(next, make);
            if (neighbour != nullptr && make && is_gated_) {
                neighbour->entering_capped.*side = leaving_capped_.*side;
            }
            if (neighbour != nullptr && neighbour->entering.*side != leaving_.*side) {
                neighbour->entering.*side = leaving_.*side;
                if (!make) {
                    stale_.insert(next);
                }
            }
        };
        pass_on({where.column, where.strip + 1}, &patch_borders<cell>::row);
        pass_on({where.column + 1, where.strip}, &patch_borders<cell>::column);
        pass_on({where.column + 1, where.strip + 1}, &patch_borders<cell>::corner);
    }

    void sweep() {
        kept_.clear();
        ends_.clear();
        bytes_ = 0;
        for (std::size_t column = 0; column < columns_; ++column) {
            for (std::size_t strip = 0; strip < strips_.size(); ++strip) {
                if (stop_.stop_requested()) {
                    return;
                }
                compute({column, strip}, true);
            }
            for (std::size_t strip = 0; strip < strips_.size() && column > 0; ++strip) {
                if (const place before{column - 1, strip}; !is_worth_keeping(before)) {
                    bytes_ -= kept_.extract(before).mapped().bytes();
                }
            }
        }
    }

    [[nodiscard]] bool is_worth_keeping(place where) {
        const auto is_high = [&](std::size_t across, std::size_t down) {
            const kept_patch* near = find({where.column + across, where.strip + down}, false);
            return near != nullptr && near->end.score >= rules_.least_score;
        };
        return keeps_all_ || is_high(0, 0) || is_high(0, 1) || is_high(1, 0) || is_high(1, 1);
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
            patch<cell> cells = patch_at(where);
            if (is_gated_) {
                add_gate(cells, *own);
            }
            cells.follow(path, query_, target_, own->entering, leaving_, block_);
        }
        return std::move(path).finish();
    }

    const profile& query_;
    std::span<const striped_query<cell>> strips_;
    std::string_view target_;
    const alignment_rules& rules_;
    const std::stop_token& stop_;
    std::size_t most_bytes_;
    std::size_t height_;
    std::size_t width_;
    std::size_t columns_;  ///< of patches
    std::map<place, closed_cells> closed_;
    aligned_vector<cell>& block_;
    bool may_gate_;
    bool is_gated_;

    std::map<place, kept_patch> kept_;
    std::size_t bytes_ = 0;
    std::set<best_end> ends_;  ///< of the patches that reach the least score
    std::set<place> stale_;
    patch_borders<cell> leaving_;
    patch_borders<cell> leaving_capped_;
    aligned_vector<cell> gate_;
    bool keeps_all_ = false;
};

}  // namespace swsearch::cpu
