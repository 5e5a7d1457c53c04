// A search on several hosts. The master reads, schedules and writes; helpers only score, and need no file.
//
//     helper ─ greeting ─▶   ◀─ devices, database ─   ─ "I have it too" ─▶   ◀─ scoring ─   and then it is a relay
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scheduler/channel.hpp"
#include "scheduler/device.hpp"
#include "search/cores.hpp"
#include "search/hosts/shared_database.hpp"
#include "search/method.hpp"

namespace swsearch {

class cluster {
public:
    /// Tells each helper its devices, and narrows the master's own in `options`. Threads are divided only if
    /// `divides_threads`. Links must outlive this.
    cluster(std::vector<scheduling::channel*> helpers, const host_view& own, bool divides_threads,
            search_options& options);

    /// Null unless all hosts have the same packed files.
    [[nodiscard]] shared_database* shared() const { return shared_.get(); }

    /// Has the helpers open their devices.
    void begin(const search_method& method, const scoring_choice& scoring);
    /// Waits for that, and returns a device for each helper.
    [[nodiscard]] std::vector<std::unique_ptr<scheduling::device>> connect(observer& listener);

private:
    std::vector<scheduling::channel*> helpers_;
    std::unique_ptr<shared_database> shared_;
};

/// A helper's whole part. Returns when the master has finished or gone, which is where all errors are reported.
void help_search(scheduling::channel& master, const host_view& own, int rank);

}  // namespace swsearch
