#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace swsearch::scheduling {

class timeline;
class virtual_clock;

enum class task_order : std::uint8_t {
    fifo,
    ascending,
    descending,
    mountain,  ///< with tasks ranked from 1, the smallest: 2, 4, 6, ..., 5, 3, 1
};

enum class caching : std::uint8_t {
    off,     ///< every task's regions are sent and brought back
    on,      ///< what a device holds is not sent again
    placed,  ///< and tasks go where their regions are
};

struct schedule_options {
    task_order order = task_order::fifo;
    /// Nothing starts until this many tasks wait, input ends, or the buffer is full.
    std::size_t wait_tasks = 0;
    /// Caps on the tasks that wait to run or to be called back. Those on a device are bounded by its slots.
    /// A task goes next, whatever the order, once `max_tasks` others have passed it.
    std::size_t max_tasks = 4096;
    std::size_t max_bytes = std::size_t{192} << 20U;
    /// Whether callbacks come in the order of submission, or as tasks finish.
    bool callbacks_in_order = false;
    caching cache = caching::placed;

    /// Hears of a failed device, and must not call the scheduler. By default the text goes to standard error.
    std::function<void(const std::string&)> warn{};
    timeline* trace = nullptr;           ///< records stages and callbacks
    virtual_clock* simulated = nullptr;  ///< with this, the scheduler is for one thread and simulated devices
};

}  // namespace swsearch::scheduling
