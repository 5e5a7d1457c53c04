// The whole search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <vector>

#include "io/output_file.hpp"
#include "scheduler/timeline.hpp"
#include "scheduler/usage.hpp"
#include "search/database.hpp"
#include "search/observer.hpp"
#include "search/options.hpp"

namespace swsearch {

class checkpoint;
class cluster;

/// All are optional.
struct search_aids {
    scheduling::timeline* trace = nullptr;
    cluster* hosts = nullptr;
    checkpoint* saved = nullptr;  ///< its output must be the search's
    std::stop_token interrupt{};  ///< with a checkpoint: save it and throw `interrupted`
};

struct search_summary {
    io::program mode;
    std::size_t queries = 0;
    database_size database;
    std::uint64_t cells = 0;  ///< query letters × database letters, over all frames; since resuming
    double seconds = 0;       ///< from when the devices were ready to the last byte written
    std::vector<scheduling::device_usage> devices;

    [[nodiscard]] double gcups() const { return cells == 0 ? 0 : static_cast<double>(cells) / seconds / 1e9; }
};

/// Writes the result to `out` and leaves committing it to the caller. Throws for bad input and for a failed device.
[[nodiscard]] search_summary search(const search_options& options, io::output_file& out, observer& listener,
                                    const search_aids& aids = {});

}  // namespace swsearch
