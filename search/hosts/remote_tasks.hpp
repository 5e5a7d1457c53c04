// Tasks as they cross the network. A task's first region is its batch with the scoring. Unless hosts share the
// database, a scan's second is the chunk's residues. Each host gets a region once. The rest is in the task's
// description.
#pragma once

#include <string_view>
#include <vector>

#include "scheduler/relay.hpp"
#include "search/engine/engine.hpp"
#include "search/engine/workers.hpp"
#include "search/hosts/shared_database.hpp"

namespace swsearch {

/// The master's end.
[[nodiscard]] std::unique_ptr<task_describer> make_describer(const search_plan& plan);

/// A helper's end. `shared` may be null if the master does not rely on it. It and the workers must outlive the task.
[[nodiscard]] scheduling::relayed_task rebuild_task(std::string_view description, const shared_database* shared,
                                                    const std::vector<worker>& workers);

}  // namespace swsearch
