// A search on several hosts. The master reads, schedules and writes; helpers only score, and need no file.
//
//     helper ─ greeting ─▶   ◀─ devices, database ─   ─ "I have it too" ─▶   and then it is a relay
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scheduler/channel.hpp"
#include "search/engine/cores.hpp"
#include "search/engine/engine.hpp"
#include "search/hosts/shared_database.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

struct cluster_request {
    device_choice devices;                    ///< on each host
    std::vector<std::string> database_paths;  ///< none unless the targets are all the records of some files
};

class cluster final : public remote_devices {
public:
    /// Tells each helper its devices. The links and the listener must outlive this.
    cluster(std::vector<scheduling::channel*> helpers, const host_view& own, const cluster_request& request,
            observer& listener);

    /// What is left for the master.
    [[nodiscard]] const device_choice& own_devices() const { return own_devices_; }
    /// Null unless all hosts have the same packed files.
    [[nodiscard]] const database* shared() const { return shared_.get(); }

    /// A device for each helper.
    [[nodiscard]] std::vector<std::unique_ptr<scheduling::device>> connect() override;
    [[nodiscard]] std::unique_ptr<task_describer> describer_for(const search_plan& plan) const override;

private:
    std::vector<scheduling::channel*> helpers_;
    observer& listener_;
    device_choice own_devices_;
    std::unique_ptr<shared_database> shared_;
};

/// All that a helper does. Returns when the master has finished or gone, which is where all errors are reported.
void help_search(scheduling::channel& master, const host_view& own, int rank);

}  // namespace swsearch
