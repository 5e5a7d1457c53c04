#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "search/resume/tally.hpp"
#include "search/search_plan.hpp"

namespace swsearch {

/// How far a search has come. With the collector's own state, that is what a checkpoint holds.
struct progress {
    io::chunk_limits limits;    ///< chunks go by number, so a resumed search must cut the same ones
    std::vector<tally> met;     ///< for each batch
    std::size_t completed = 0;  ///< the leading batches whose hits have been written

    [[nodiscard]] std::string save(search_plan& plan) const;
    /// Throws io::error, under `name`, for bytes that do not fit the plan.
    [[nodiscard]] static progress restore(std::string_view bytes, search_plan& plan, const std::string& name);
};

}  // namespace swsearch
