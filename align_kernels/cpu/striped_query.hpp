// A query laid out for the striped kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "align_kernels/cpu/simd.hpp"

namespace swsearch::cpu {

template <class cell>
class striped_query {
public:
    /// The scheme and the query must outlive this.
    striped_query(const scoring_scheme& scheme, const simd_kernels& simd, std::string_view query)
        : scheme_(scheme),
          kernel_(std::get<striped_kernel<cell>>(simd.striped)),
          letters_(query),
          lanes_(simd.vector_bytes / sizeof(cell)),
          segments_(divide_up(query.size(), lanes_)),
          profile_(scheme.matrix.letters() * column_cells()) {
        // Rows past the query's end score 0, which cannot raise a maximum.
        for (std::size_t row = 0; row < query.size(); ++row) {
            cell* scores = &profile_[place(row)];
            const int code = scheme.matrix.code(query[row]);
            for (int target = 0; target < scheme.matrix.letters(); ++target, scores += column_cells()) {
                *scores = narrow<cell>(scheme.matrix.by_code(code, target));
            }
        }
    }

    [[nodiscard]] const scoring_scheme& scheme() const { return scheme_; }
    [[nodiscard]] std::string_view letters() const { return letters_; }
    [[nodiscard]] std::size_t column_cells() const { return segments_ * lanes_; }
    /// Where a column keeps `row`, counted from 0.
    [[nodiscard]] std::size_t place(std::size_t row) const {
        const std::uint32_t lane = static_cast<std::uint32_t>(row) / static_cast<std::uint32_t>(segments_);
        return (row - lane * segments_) * lanes_ + lane;
    }

    /// See striped_work.
    striped_result run(std::string_view target, cell* h, std::size_t stride, cell* e, int stop_at) const {
        return kernel_({.scheme = scheme_,
                        .segments = segments_,
                        .profile = profile_.data(),
                        .target = target,
                        .h = h,
                        .stride = stride,
                        .e = e,
                        .stop_at = stop_at});
    }

private:
    const scoring_scheme& scheme_;
    striped_kernel<cell> kernel_;
    std::string_view letters_;
    std::size_t lanes_;
    std::size_t segments_;
    aligned_vector<cell> profile_;
};

}  // namespace swsearch::cpu
