// A GPU's search for seeds.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "align_kernels/cuda/workspace.hpp"

namespace swsearch::cuda {

/// As back_end::find_seeds. It also gives up if the memory is too small.
[[nodiscard]] std::optional<std::vector<box>> find_seeds(workspace& space, const seed_search& search,
                                                         const sweep_variant& variant, std::size_t warm_up,
                                                         const std::stop_token& stop);

}  // namespace swsearch::cuda
