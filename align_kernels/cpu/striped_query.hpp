// A query laid out for the striped kernel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <string_view>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/tuning.hpp"

namespace swsearch::cpu {

template <class cell>
class striped_query {
public:
    /// What the profile views must outlive this.
    striped_query(const profile& query, const simd_kernels& simd)
        : query_(query),
          simd_(simd),
          lanes_(simd.vector_bytes / sizeof(cell)),
          segments_(divide_up(query.size(), lanes_)),
          scores_(scheme().matrix.letters() * column_cells(), narrow<cell>(INT64_MIN)) {
        // No alignment ends in the rows past the query's end, which keep that lowest score.
        for (std::size_t row = 0; row < query.size(); ++row) {
            cell* scores = &scores_[place(row)];
            const score_row& wide = query.row(row);
            for (int target = 0; target < scheme().matrix.letters(); ++target, scores += column_cells()) {
                *scores = narrow<cell>(wide[target]);
            }
        }
    }

    [[nodiscard]] const scoring_scheme& scheme() const { return query_.scheme(); }
    [[nodiscard]] const profile& source() const { return query_; }
    [[nodiscard]] striped_query slice(std::size_t first, std::size_t count) const {
        return {query_.slice(first, count), simd_};
    }
    [[nodiscard]] std::size_t column_cells() const { return segments_ * lanes_; }
    /// Where a column keeps `row`, counted from 0.
    [[nodiscard]] std::size_t place(std::size_t row) const {
        const std::uint32_t lane = static_cast<std::uint32_t>(row) / static_cast<std::uint32_t>(segments_);
        return (row - lane * segments_) * lanes_ + lane;
    }

    /// Gives that value to the rows from `first` up to `end` of a column.
    void fill_rows(cell* column, std::size_t first, std::size_t end, cell value) const {
        const std::size_t first_lane = first / segments_;
        const std::size_t first_segment = first % segments_;
        const std::size_t end_lane = end / segments_;
        const std::size_t end_segment = end % segments_;
        for (std::size_t segment = 0; segment < segments_; ++segment, column += lanes_) {
            std::fill(column + first_lane + (segment < first_segment ? 1 : 0),
                      column + end_lane + (segment < end_segment ? 1 : 0), value);
        }
    }

    /// See striped_work.
    striped_result run(std::string_view target, cell* h, std::size_t stride, cell* e, int stop_at) const {
        return std::get<striped_kernel<cell>>(simd_.striped)({.scheme = scheme(),
                                                              .highest = query_.range().highest,
                                                              .segments = segments_,
                                                              .profile = scores_.data(),
                                                              .target = target,
                                                              .h = h,
                                                              .stride = stride,
                                                              .e = e,
                                                              .stop_at = stop_at});
    }

    /// A run that keeps only its latest column, H and then E in `state`, and that a stop ends early.
    striped_result run_in_place(std::string_view target, cell* state, int stop_at, const std::stop_token& stop) const {
        const std::size_t columns = divide_up(tuning::cells_between_looks, column_cells());
        striped_result all{.columns = 0, .best = 0};
        while (all.columns < target.size() && all.best < stop_at && !stop.stop_requested()) {
            const striped_result some =
                run(target.substr(all.columns, columns), state, 0, state + column_cells(), stop_at);
            all = {.columns = all.columns + some.columns, .best = std::max(all.best, some.best)};
        }
        return all;
    }

    /// Fills in the segments and the profile.
    [[nodiscard]] striped_result run_patch(patch_work<cell> work) const {
        work.segments = segments_;
        work.profile = scores_.data();
        return std::get<patch_kernel<cell>>(simd_.masked)(work);
    }

private:
    profile query_;
    simd_kernels simd_;
    std::size_t lanes_;
    std::size_t segments_;
    aligned_vector<cell> scores_;
};

}  // namespace swsearch::cpu
