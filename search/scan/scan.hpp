//     reader thread ─ chunks × batches ─▶ scheduler ─▶ a scanner in each device slot ─ callbacks ─▶ collector
#pragma once

#include <functional>

#include <cstddef>
#include <cstdint>
#include <vector>
#include "scheduler/usage.hpp"
#include "search/engine/device_turn.hpp"
#include "search/plan/search_plan.hpp"
#include "search/request/observer.hpp"
#include "search/resume/progress_keeper.hpp"
#include "search/scan/collector.hpp"

namespace swsearch {

struct scan_summary {
    scheduling::clock::time_point started{};  ///< when the devices were ready
    std::uint64_t cells = 0;                  ///< query letters × database letters, over all frames; since resuming
    std::uint64_t rescored_cells = 0;         ///< of those, the ones that a first pass left unsure
    std::vector<scheduling::device_usage> devices{};

    /// Adds a later scan on the same devices.
    void operator+=(const scan_summary& later);
};

struct search_summary : scan_summary {
    io::search_mode mode;
    std::size_t queries;
    database_size database;
    double seconds;  ///< from when the devices were ready to the last byte written

    [[nodiscard]] double gcups() const { return cells == 0 ? 0 : static_cast<double>(cells) / seconds / 1e9; }
};

/// For a search that ends now.
[[nodiscard]] inline search_summary summarise(const search_plan& plan, database_size size, const scan_summary& scan) {
    return {scan, plan.method.mode, plan.queries.size(), size,
            scheduling::seconds(scheduling::clock::now() - scan.started)};
}

/// Begins the turn. Has every batch meet every chunk that it has not met by the keeper's record, and keeps that record
/// up to date. `after_task` is called on the callbacks' thread, which has the collector and the keeper to itself until
/// this returns. The summary has no devices, since their turn goes on.
[[nodiscard]] scan_summary scan(device_turn& devices, chunk_stream& chunks, const search_plan& plan, collector& results,
                                progress_keeper& keeper, const search_hooks& hooks,
                                const std::function<void(const query_batch&)>& after_task);

}  // namespace swsearch
