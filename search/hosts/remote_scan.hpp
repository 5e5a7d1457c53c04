// A scan as it crosses the network. Its regions are the batch's frames and, unless hosts share the database, the
// chunk's residues; each host gets them once. The rest is in its description.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/relay.hpp"
#include "search/hosts/shared_database.hpp"
#include "search/scan_task.hpp"

namespace swsearch {

[[nodiscard]] scheduling::region pack_sequences(std::span<const std::string_view> sequences);

/// Where a chunk's residues are read from, and as what.
struct target_source {
    io::program mode;
    const reading& frames;
    shared_database* shared;

    /// Adds the targets to `input`, out of the files if `stored` names any records, and otherwise out of `residues`.
    void read(std::span<const std::string_view> residues, std::span<const io::stored_records> stored,
              const part_plan& part, scan_input& input) const;
};

[[nodiscard]] std::string describe_scan(std::span<const int> floors, std::span<const io::stored_records> stored,
                                        const part_plan& part);
/// The source's members and the workers must outlive the task.
[[nodiscard]] scheduling::relayed_task rebuild_scan(std::string_view description, const target_source& source,
                                                    const std::vector<worker>& workers);
[[nodiscard]] std::vector<found_pair> read_answer(std::string_view answer);

}  // namespace swsearch
