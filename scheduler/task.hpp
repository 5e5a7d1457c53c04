#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/region.hpp"

struct CUstream_st;

namespace swsearch::scheduling {

enum class stage : std::uint8_t { download, kernel, readback };

template <class value>
struct per_stage {
    value download{};
    value kernel{};
    value readback{};

    [[nodiscard]] value& operator[](stage step) { return this->*members[static_cast<std::size_t>(step)]; }
    [[nodiscard]] const value& operator[](stage step) const { return this->*members[static_cast<std::size_t>(step)]; }

private:
    static constexpr std::array members{&per_stage::download, &per_stage::kernel, &per_stage::readback};
};

/// Where a task runs. It has the slot to itself from its download to its readback.
struct placement {
    std::size_t device;  ///< its place in the scheduler's list
    std::size_t slot;
};

/// What a stage is given.
struct context {
    placement where;
    /// On a GPU, the stream for this stage and slot; null elsewhere. The stage ends when the work queued on it has.
    CUstream_st* stream;
    std::span<const std::span<std::byte>> regions;  ///< the task's, at the device's addresses
    std::stop_token stop;                           ///< lets a long stage end early

    template <class value>
    [[nodiscard]] value* data(std::size_t region) const {
        return reinterpret_cast<value*>(regions[region].data());
    }
};

using stage_function = std::function<void(const context&)>;

struct task {
    /// Predicts the task's time, in any unit that all tasks share.
    std::uint64_t size = 0;
    /// The host memory that the task holds while it waits to run or to be called back.
    std::size_t bytes = 0;
    /// The device has these from the download on. A task waits for earlier ones that write what it reads or writes,
    /// or read what it writes.
    std::vector<access> regions{};
    /// Each is optional, and is called on the slot's thread. If a device fails, all are called again on another.
    /// A task with none is a *host task*: it is only its callback, which finds its regions up to date on the host.
    per_stage<stage_function> stages{};
    /// Called after the readback. Callbacks have a thread of their own, and must not wait for the scheduler.
    std::function<void()> callback{};

    /// What the task writes stays on its device until a task needs it elsewhere, in place of coming back at once.
    bool keeps_results = false;
    /// Runs here, unless that device has failed.
    std::optional<std::size_t> device{};

    /// Stages cannot travel. For another host, this gives the text from which its relay makes them anew,
    std::function<std::string()> describe{};
    /// and this, if there is one, takes the relay's answer as the readback.
    std::function<void(std::string_view)> take_answer{};

    /// It goes ahead of the tasks that wait, whatever their order. Neither a full buffer nor `wait_tasks` holds it up.
    bool is_urgent = false;

    [[nodiscard]] bool is_host_task() const { return !stages.download && !stages.kernel && !stages.readback; }
};

}  // namespace swsearch::scheduling
