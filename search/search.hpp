// The whole search. Both functions throw usage_error for settings that do not suit the inputs, io::error for bad
// input, and others for a failed device. The engine and the database remain usable. Each round reads the database anew.
#pragma once

#include "io/report/score_writer.hpp"
#include "search/database/database.hpp"
#include "search/engine/engine.hpp"
#include "search/plan/queries.hpp"
#include "search/request/observer.hpp"
#include "search/request/settings.hpp"
#include "search/scan/scan.hpp"
#include "search/select/sink.hpp"

namespace swsearch {

/// Gives each query's best hits to `out`.
search_summary search(engine& machine, const database& targets, const query_set& queries,
                      const search_settings& settings, sink& out, const search_hooks& hooks);

/// Gives every pair's score to `out`. No limit on hits applies.
search_summary score_all(engine& machine, const database& targets, const query_set& queries,
                         const search_settings& settings, io::score_writer& out, const search_hooks& hooks);

}  // namespace swsearch
