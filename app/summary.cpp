#include "app/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

namespace swsearch::app {

std::string summary_line(const search_summary& summary) {
    if (summary.queries == 0) {
        return "nothing was searched";
    }
    // A job on many hosts would fill the screen with their names.
    constexpr std::size_t most_names = 8;
    std::vector<std::string> names;
    names.reserve(summary.devices.size());
    for (const scheduling::device_usage& device : summary.devices) {
        names.push_back(device.name + (device.failed ? " (failed)" : ""));
    }
    if (names.size() > most_names) {
        names.resize(most_names - 1);
        names.push_back(fmt::format("{} more", summary.devices.size() - names.size()));
    }
    return fmt::format("{} of {} {} against {} sequence{} ({} residues) on {} in {:.2f} s: {:.1f} GCUPS",
                       io::name_of(summary.mode), summary.queries, summary.queries == 1 ? "query" : "queries",
                       summary.database.sequences, summary.database.sequences == 1 ? "" : "s",
                       summary.database.residues, fmt::join(names, " and "), summary.seconds, summary.gcups());
}

std::string summary_json(const search_summary& summary, double wall_seconds) {
    auto devices = nlohmann::ordered_json::array();
    for (const scheduling::device_usage& device : summary.devices) {
        devices.push_back({{"name", device.name},
                           {"tasks", device.tasks},
                           {"busy_seconds", device.busy_seconds.kernel},
                           {"download_seconds", device.busy_seconds.download},
                           {"readback_seconds", device.busy_seconds.readback},
                           {"bytes_sent", device.bytes_sent},
                           {"failed", device.failed}});
    }
    const double bound = scheduling::lower_bound(summary.devices);
    const nlohmann::ordered_json all{
        {"mode", io::name_of(summary.mode)},
        {"queries", summary.queries},
        {"database_sequences", summary.database.sequences},
        {"database_residues", summary.database.residues},
        {"cells", summary.cells},
        {"rescored_share",
         static_cast<double>(summary.rescored_cells) / static_cast<double>(std::max<std::uint64_t>(1, summary.cells))},
        {"wall_seconds", wall_seconds},
        {"search_seconds", summary.seconds},
        {"gcups", summary.gcups()},
        {"lower_bound_seconds", bound},
        {"overhead", bound > 0 ? summary.seconds / bound - 1 : 0},
        {"devices", devices}};
    return all.dump(2) + '\n';
}

}  // namespace swsearch::app
