// All alignments of a pair, by the rule of boxes in reference.hpp.
//
// One sweep computes the matrix in patches, and keeps the borders that enter those with a high score, and those that
// enter the patches just above and before them:
//
//     . . . . . . . . .      # has a cell that reaches the least score
//     . + + . . . . . .      + is kept, since an alignment may start in it
//     . + # + . . + + .
//     . . + # . . + # .
//
// An alignment is traced patch by patch. Then its box is closed, the kept patches under it are computed again, and so
// are their kept neighbours for as long as borders change.
//
// Closing cells only lowers scores, so a border from a patch that was not kept stays an upper bound. A path that is
// traced to its start within kept patches is real, and so it is the best. One that leaves them makes the sweep run
// again and keep all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <vector>

#include "align_kernels/alignment.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/patch.hpp"

namespace swsearch::cpu {

template <class cell>
class patchwork {
public:
    /// `strips` are the query's rows in order. All but the last fill their columns. `block` is scratch memory.
    patchwork(std::span<const striped_query<cell>> strips, std::string_view target, int least_score,
              const aligner_memory& memory, aligned_vector<cell>& block)
        : strips_(strips),
          target_(target),
          least_(least_score),
          most_bytes_(memory.border_bytes),
          height_(strips.front().column_cells()),
          // Narrow patches make each alignment cheap, and wide ones have few borders.
          width_(std::clamp(strips.size() * height_ * target.size() >> 25U, memory.patch_columns,
                            16 * memory.patch_columns)),
          boxes_(divide_up(target.size(), width_)),
          block_(block) {}

    /// The best first. A stop leaves the list incomplete.
    [[nodiscard]] std::vector<scored_alignment> take(std::size_t most, const std::stop_token& stop) && {
        std::vector<scored_alignment> found;
        sweep(stop);
        while (!ends_.empty() && found.size() < most && !stop.stop_requested()) {
            const int score = ends_.begin()->score;
            if (std::optional<alignment> path = trace(*ends_.begin())) {
                found.push_back({.score = score, .path = std::move(*path)});
                if (found.size() < most) {
                    close(found.back().path, stop);
                }
            } else {
                keeps_all_ = true;
                sweep(stop);
            }
        }
        return found;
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
        best_end end{};
    };

    [[nodiscard]] patch<cell> patch_at(place where) const {
        return {.rows = strips_[where.strip],
                .letters = target_.substr(where.column * width_, width_),
                .top = where.strip * height_,
                .left = where.column * width_,
                .boxes = boxes_[where.column]};
    }

    /// Null outside the matrix, and unless `make` for a patch that is not kept.
    kept_patch* find(place where, bool make) {
        if (const auto found = kept_.find(where); found != kept_.end()) {
            return &found->second;
        }
        if (!make || where.column >= boxes_.size() || where.strip >= strips_.size()) {
            return nullptr;
        }
        kept_patch& made = kept_.emplace(where, kept_patch{.entering = patch_at(where).zero_borders()}).first->second;
        if (bytes_ += made.entering.bytes(); bytes_ > most_bytes_) {
            throw std::length_error("the borders of a pair's patches pass the limit on memory");
        }
        return &made;
    }

    /// Hands the borders that leave the patch to its neighbours. Unless that makes them, it notes those that change.
    void compute(place where, bool make) {
        kept_patch& own = *find(where, make);
        const striped_result best = patch_at(where).compute(own.entering, leaving_);
        ends_.erase(own.end);
        own.end = {.score = best.best, .column = where.column * width_ + best.columns, .strip = where.strip};
        if (best.best >= least_) {
            ends_.insert(own.end);
        }
        const auto pass_on = [&](place next, auto side) {
            kept_patch* neighbour = find(next, make);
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

    void sweep(const std::stop_token& stop) {
        kept_.clear();
        ends_.clear();
        bytes_ = 0;
        for (std::size_t column = 0; column < boxes_.size(); ++column) {
            for (std::size_t strip = 0; strip < strips_.size(); ++strip) {
                if (stop.stop_requested()) {
                    return;
                }
                compute({column, strip}, true);
            }
            for (std::size_t strip = 0; strip < strips_.size() && column > 0; ++strip) {
                if (const place before{column - 1, strip}; !is_worth_keeping(before)) {
                    bytes_ -= kept_.extract(before).mapped().entering.bytes();
                }
            }
        }
    }

    [[nodiscard]] bool is_worth_keeping(place where) {
        const auto is_high = [&](std::size_t across, std::size_t down) {
            const kept_patch* near = find({where.column + across, where.strip + down}, false);
            return near != nullptr && near->end.score >= least_;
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
            patch_at(where).follow(path, own->entering, leaving_, block_);
        }
        return std::move(path).finish();
    }

    void close(const alignment& path, const std::stop_token& stop) {
        for (std::size_t column = path.target_begin / width_; column * width_ < path.target_end; ++column) {
            boxes_[column].push_back(box_of(path));
            for (auto next = kept_.lower_bound({column, path.query_begin / height_});
                 next != kept_.end() && next->first.column == column && next->first.strip * height_ < path.query_end;
                 ++next) {
                stale_.insert(next->first);
            }
        }
        while (!stale_.empty() && !stop.stop_requested()) {
            compute(stale_.extract(stale_.begin()).value(), false);
        }
    }

    std::span<const striped_query<cell>> strips_;
    std::string_view target_;
    int least_;
    std::size_t most_bytes_;
    std::size_t height_;
    std::size_t width_;
    std::vector<std::vector<box>> boxes_;  ///< those that reach into each column of patches
    aligned_vector<cell>& block_;

    std::map<place, kept_patch> kept_;
    std::size_t bytes_ = 0;
    std::set<best_end> ends_;  ///< of the patches that reach the least score
    std::set<place> stale_;
    patch_borders<cell> leaving_;
    bool keeps_all_ = false;
};

}  // namespace swsearch::cpu
