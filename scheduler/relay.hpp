// The other end of a proxy: a scheduler for one host's devices, whose arrays mirror those of the master.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/channel.hpp"
#include "scheduler/device.hpp"

namespace swsearch::scheduling {

struct relayed_task {
    per_stage<stage_function> stages;
    /// Optional. Called after the readback, for the original's take_answer.
    std::function<std::string()> answer{};
};

/// Makes a task from the original's description, which is valid only during the call.
using task_maker = std::function<relayed_task(std::string_view description)>;

struct relay_options {
    std::string host{};             ///< put before the devices' names
    std::size_t memory = SIZE_MAX;  ///< the budget for regions in this host's memory
};

/// Serves the proxy until that is destroyed or gone. Errors of tasks and devices go to the proxy, not to the caller.
void relay(channel& master, const std::vector<device*>& devices, const task_maker& make,
           const relay_options& options = {});

/// In place of relay(), for a host that cannot serve: the proxy's constructor throws `cause`.
void refuse_relay(channel& master, std::string_view cause);

}  // namespace swsearch::scheduling
