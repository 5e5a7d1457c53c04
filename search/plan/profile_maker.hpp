// An alignment becomes a score for each position of its query and each letter. docs/profiles.md has the method.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "io/text/alignment_reader.hpp"
#include "search/plan/batches.hpp"

namespace swsearch {

/// The scores are on the scale of the method's matrix, so that its gap costs and statistics hold for them. The method
/// must have a rule for composition. Null if no row says more than the query does.
[[nodiscard]] position_scores make_profile(const io::stacked_alignment& family, const search_method& method);

/// The same for each of many, on the engine's threads.
[[nodiscard]] std::vector<position_scores> make_profiles(
    std::span<const std::shared_ptr<const io::stacked_alignment>> families, const search_method& method,
    engine& machine);

}  // namespace swsearch
