// A scan as it crosses the network. Its regions are the batch with its scoring and, unless hosts share the database,
// the chunk's residues; each host gets them once. The rest is in its description.
#pragma once

#include <string_view>
#include <vector>

#include "scheduler/relay.hpp"
#include "search/engine/engine.hpp"
#include "search/engine/workers.hpp"
#include "search/hosts/shared_database.hpp"

namespace swsearch {

/// The master's end.
[[nodiscard]] remote_devices::task_describer describe_scans(const search_plan& plan);

/// A helper's end. `shared` may be null if the master does not rely on it. It and the workers must outlive the task.
[[nodiscard]] scheduling::relayed_task rebuild_scan(std::string_view description, const shared_database* shared,
                                                    const std::vector<worker>& workers);

}  // namespace swsearch
