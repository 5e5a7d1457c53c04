#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace swsearch::scheduling {

enum class stage : std::uint8_t { download, kernel, readback };

inline constexpr std::array all_stages{stage::download, stage::kernel, stage::readback};

/// Where a task runs. It has the slot to itself from its download to its readback.
struct placement {
    std::size_t device;  ///< in the order in which devices were added
    std::size_t slot;
};

struct task {
    /// Predicts the task's time, in any unit that all tasks share.
    std::uint64_t size = 0;
    /// The host memory that the task holds while it waits to run or to be called back.
    std::size_t bytes = 0;
    /// Called for each stage in turn, on one of the device's threads.
    std::function<void(stage, placement)> run;
    /// Called after the readback, on the thread that waits for the scheduler. Callbacks never overlap.
    std::function<void()> callback;
};

}  // namespace swsearch::scheduling
