// Simulated devices on one clock, and tasks for them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "scheduler/scheduler.hpp"
#include "scheduler/simulated_device.hpp"
#include "scheduler/timeline.hpp"

namespace swsearch::scheduling {

inline task idle_task(std::uint64_t size = 1) {
    return {.size = size, .stages = {.kernel = [](const context&) {}}};
}

/// Each stage takes so many seconds for a unit of size.
inline device_model proportional(per_stage<double> seconds) {
    return {
        .seconds = [seconds](const task& work, stage step) { return seconds[step] * static_cast<double>(work.size); }};
}

struct rig {
    void add(const device_model& model = proportional({0, 1, 0}), device_traits traits = {.name = {}, .slots = 3}) {
        traits.name = "device " + std::to_string(devices.size());
        devices.push_back(&owned.emplace_back(time, traits, model));
    }

    schedule_options options(schedule_options given = {}) {
        given.warn = [this](const std::string& text) { warnings.push_back(text); };
        given.trace = &trace;
        given.simulated = &time;
        return given;
    }

    [[nodiscard]] double now() const { return seconds(time.now().time_since_epoch()); }

    virtual_clock time;
    timeline trace;
    std::deque<simulated_device> owned;
    std::vector<device*> devices;
    std::vector<std::string> warnings;
};

}  // namespace swsearch::scheduling
