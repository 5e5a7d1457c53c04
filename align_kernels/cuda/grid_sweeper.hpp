#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "align_kernels/cuda/pass_plan.hpp"
#include "align_kernels/cuda/workspace.hpp"

namespace swsearch::cuda {

/// Runs the sweep kernel over a grid: in one go as a rule, and split up if the memory is too small.
class grid_sweeper {
public:
    /// Uploads the first of the work. The workspace and what the pass views must outlive this.
    grid_sweeper(workspace& space, const pass& work, pair_grid grid, std::vector<sweep_variant> variants,
                 kept_tracks kept);

    /// The pairs whose values reach the pass's thresholds.
    [[nodiscard]] pass_result run(const std::stop_token& stop);

private:
    void upload_next();
    void split(pair_grid grid);
    void launch();
    [[nodiscard]] bool read_looks(pass_result& result);
    void read(pass_result& result);

    workspace& space_;
    pass work_;
    std::vector<sweep_variant> variants_;
    kept_tracks kept_;  ///< unless the memory is too small for the whole grid
    std::vector<pair_grid> waiting_;
    std::optional<pass_plan> plan_;
};

}  // namespace swsearch::cuda
