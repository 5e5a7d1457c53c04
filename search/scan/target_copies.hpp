#pragma once

#include <cstdint>
#include <memory>

#include "search/database/chunk_stream.hpp"
#include "search/plan/search_plan.hpp"
#include "search/scan/candidate_list.hpp"

namespace swsearch {

/// What a candidate needs of a target in the chunk. All queries share one copy, except of a long target, where each
/// gets its own windows.
[[nodiscard]] std::shared_ptr<const kept_target> copy_target(database_chunk& chunk, std::uint32_t target,
                                                             const candidate& found, const search_plan& plan);

}  // namespace swsearch
