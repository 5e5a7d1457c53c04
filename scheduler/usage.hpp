// What the devices did, and how fast that could have been done.
#pragma once

#include <cmath>
#include <cstdint>
#include <deque>
#include <span>
#include <string>

#include "scheduler/device.hpp"

namespace swsearch::scheduling {

struct device_usage {
    std::string name;
    bool failed = false;
    std::uint64_t tasks = 0;
    double size = 0;                   ///< of those tasks
    per_stage<double> busy_seconds{};  ///< with at least one task in the stage
    per_stage<double> shortest_seconds{INFINITY, INFINITY, INFINITY};
    std::uint64_t bytes_sent = 0;  ///< of regions, to the device
    std::uint64_t bytes_received = 0;
};

/// No order of the same tasks takes fewer seconds. The busiest stage of a device cannot be hidden, nor can one download
/// before it and one readback after it; and devices at best share the work by their speeds. Zero if nothing ran.
[[nodiscard]] double lower_bound(std::span<const device_usage> devices);

/// Adds up one device's commands, which must come in the order in which they ended.
class usage_meter {
public:
    explicit usage_meter(const std::string& name) : usage_{.name = name} {}

    void add(const command& done, clock::time_point begin, clock::time_point end);
    [[nodiscard]] const device_usage& total() const { return usage_; }

private:
    struct period {
        clock::time_point begin;
        clock::time_point end;
    };

    device_usage usage_;
    per_stage<std::deque<period>> latest_;  ///< disjoint, and counted already
};

}  // namespace swsearch::scheduling
