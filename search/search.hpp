// The whole search. Both functions throw usage_error for settings that do not suit the inputs, io::error for bad
// input, and others for a failed device. The engine and the database remain usable. Each round reads the database anew.
#pragma once

#include "search/aids.hpp"
#include "search/database/database.hpp"
#include "search/engine/engine.hpp"
#include "search/query/queries.hpp"
#include "search/scan/summary.hpp"
#include "search/settings.hpp"
#include "search/sinks/sink.hpp"

namespace swsearch {

/// Gives each query's best hits to `out`.
search_summary search(engine& machine, const database& targets, const query_set& queries,
                      const search_settings& settings, sink& out, const search_aids& aids);

/// Gives every pair's score to `out`. No limit on hits applies.
search_summary score_all(engine& machine, const database& targets, const query_set& queries,
                         const search_settings& settings, score_sink& out, const search_aids& aids);

}  // namespace swsearch
