// Divides one pass into jobs for the threads.
#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/ladder/pass.hpp"

namespace swsearch::cpu {

struct job {
    double cost;  ///< in cells of the interleaved kernel
    std::span<const encoded_query> queries;
    const bundle* targets;  ///< for the interleaved kernel; without it, one query goes against `piece` alone
    std::uint32_t piece;
};

class job_plan {
public:
    struct machine {
        std::size_t lanes;  ///< 0 sends every pair to the striped kernel
        std::size_t step_columns;
        int threads;
    };

    job_plan(std::span<const pair_grid> grids, std::span<const encoded_query> queries, const pass_input& input,
             machine shape);

    /// The costliest first.
    [[nodiscard]] const std::vector<job>& jobs() const { return jobs_; }

private:
    void add(const pair_grid& grid, std::span<const encoded_query> queries, std::span<const std::string_view> pieces);

    machine shape_;
    double thread_share_ = 0;  ///< the cells of the pass, divided by the threads
    std::deque<std::vector<encoded_query>> query_lists_;
    std::deque<bundle> bundles_;
    std::vector<job> jobs_;
};

}  // namespace swsearch::cpu
