//     reader thread ─ chunks × batches ─▶ scheduler ─▶ a scanner in each device slot ─ callbacks ─▶ collector
#pragma once

#include <functional>

#include "search/engine/engine.hpp"
#include "search/request/observer.hpp"
#include "search/resume/progress_keeper.hpp"
#include "search/scan/collector.hpp"
#include "search/scan/summary.hpp"

namespace swsearch {

/// Has every batch meet every chunk that it has not met by the keeper's record, and keeps that record up to date.
/// `after_task` is called on the callbacks' thread, which has the collector and the keeper to itself until this
/// returns.
[[nodiscard]] scan_summary scan(engine& machine, chunk_stream& chunks, const search_plan& plan, collector& results,
                                progress_keeper& keeper, const search_hooks& hooks,
                                const std::function<void()>& after_task);

}  // namespace swsearch
