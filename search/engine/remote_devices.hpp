#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "scheduler/device.hpp"

namespace swsearch {

struct search_plan;
struct scan_job;

/// Devices in other processes, to which a task must be described. hosts/ has the one kind.
class remote_devices {
public:
    /// Adds to a task what lets it run elsewhere. It is called from one thread.
    using outfitter = std::function<void(scheduling::task&, const scan_job&)>;

    remote_devices() = default;
    remote_devices(const remote_devices&) = delete;
    remote_devices& operator=(const remote_devices&) = delete;
    virtual ~remote_devices() = default;

    /// Waits until they are open.
    [[nodiscard]] virtual std::vector<std::unique_ptr<scheduling::device>> connect() = 0;
    /// For one search, whose plan must outlive it.
    [[nodiscard]] virtual outfitter outfitter_for(const search_plan& plan) const = 0;
};

}  // namespace swsearch
