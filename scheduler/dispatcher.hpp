// Decides what runs next. It has no threads and no clock: the scheduler drives it under a lock.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "scheduler/device.hpp"
#include "scheduler/task.hpp"
#include "scheduler/task_buffer.hpp"

namespace swsearch::scheduling {

struct schedule_options {
    task_order order = task_order::fifo;
    /// Nothing starts until this many tasks wait, input ends, or the buffer is full.
    std::size_t wait_tasks = 0;
    /// Caps on the tasks that wait to run or to be called back. Those on a device are bounded by its slots.
    std::size_t max_tasks = 4096;
    std::size_t max_bytes = std::size_t{192} << 20U;
    /// Whether callbacks come in the order of submission, or as tasks finish.
    bool callbacks_in_order = false;
};

struct command {
    const task* work;
    std::uint64_t id;  ///< tasks count from 0 in the order of submission
    stage step;
    placement where;
};

class dispatcher {
public:
    explicit dispatcher(const schedule_options& options)
        : options_(options), buffer_(options.order, options.max_tasks) {}

    void add_device(const device_traits& traits);

    /// Whether the buffer is below its caps. The task that reaches a cap may pass it.
    [[nodiscard]] bool has_room() const;
    void submit(task work);
    /// No more tasks will come.
    void close();

    /// Starts a command on a free engine of the device, if one is ready.
    [[nodiscard]] std::optional<command> start(std::size_t device);
    void finish(const command& done);

    /// Hands over a task whose callback is due.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, task>> retire();
    /// Whether input has ended and every task has been retired.
    [[nodiscard]] bool done() const { return closed_ && tasks_.empty(); }

private:
    struct device_state {
        std::array<std::size_t, 3> free_engines;
        std::vector<std::size_t> free_slots;
        std::array<std::deque<command>, 3> ready;
    };

    [[nodiscard]] bool may_begin_task() const;

    schedule_options options_;
    task_buffer buffer_;
    std::map<std::uint64_t, task> tasks_;  ///< from submission to retirement
    std::set<std::uint64_t> finished_;
    std::vector<device_state> devices_;
    std::uint64_t submitted_ = 0;
    std::size_t held_bytes_ = 0;
    bool released_ = false;
    bool closed_ = false;
};

}  // namespace swsearch::scheduling
