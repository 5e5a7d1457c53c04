#pragma once

#include <memory>
#include <optional>

#include "scheduler/scheduler.hpp"
#include "search/engine/engine.hpp"

namespace swsearch {

/// One round's use of an engine's devices, by the scan and by the aligner. It takes tasks before it has the devices.
class device_turn {
public:
    /// `describer` is null unless the engine has remote devices.
    device_turn(engine& machine, const scheduling::schedule_options& options, std::unique_ptr<task_describer> describer)
        : machine_(machine), describer_(std::move(describer)), tasks_(options) {}

    /// Waits for the devices as engine::take_turn does, and starts the tasks.
    void begin(observer& listener, const std::stop_token& stop) {
        const std::vector<worker>& ready = turn_.emplace(machine_.take_turn(listener, stop)).workers;
        started_ = scheduling::clock::now();
        tasks_.start(devices_of(ready));
    }

    [[nodiscard]] engine& machine() const { return machine_; }
    [[nodiscard]] scheduling::scheduler& tasks() { return tasks_; }
    [[nodiscard]] task_describer* describer() const { return describer_.get(); }
    // These three hold once it has begun.
    [[nodiscard]] scheduling::clock::time_point started() const { return started_; }
    [[nodiscard]] const std::vector<worker>& workers() const { return turn_.value().workers; }
    [[nodiscard]] bool is_host_alone() const { return workers().size() == 1 && workers().front().is_host; }

private:
    engine& machine_;
    std::unique_ptr<task_describer> describer_;
    std::optional<engine::turn> turn_;
    scheduling::clock::time_point started_;
    scheduling::scheduler tasks_;  ///< last, so that its tasks end before anything that they use
};

}  // namespace swsearch
