// What a finished search says about itself.
#pragma once

#include <string>

#include "search/scan/summary.hpp"

namespace swsearch::app {

/// What ran where, and how fast.
[[nodiscard]] std::string summary_line(const search_summary& summary);

/// The contents of --stats.
[[nodiscard]] std::string summary_json(const search_summary& summary, double wall_seconds);

}  // namespace swsearch::app
