// Runs a stream of tasks on devices, overlapping the download, kernel and readback of different tasks.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "scheduler/device.hpp"
#include "scheduler/dispatcher.hpp"
#include "scheduler/timeline.hpp"

namespace swsearch::scheduling {

struct device_usage {
    std::string name;
    std::uint64_t tasks = 0;
    double busy_seconds = 0;  ///< with at least one task in its kernel stage
};

/// One thread submits tasks and closes the input, while another waits. All members may be called from any thread.
class scheduler {
public:
    /// Stages and callbacks are recorded in `trace`, if there is one.
    explicit scheduler(const schedule_options& options, timeline* trace = nullptr)
        : dispatcher_(options), trace_(trace) {}
    scheduler(const scheduler&) = delete;
    scheduler& operator=(const scheduler&) = delete;
    /// Abandons what has not started and waits for what has.
    ~scheduler();

    /// Tasks may be submitted before there is a device. The device must outlive the scheduler.
    void add_device(device& worker);

    /// Blocks while the buffer is full. Returns false, dropping the task, once the scheduler has stopped.
    bool submit(task work);
    void close();

    /// Stops the scheduler. wait() throws the first such error.
    void fail(std::exception_ptr error);
    /// Lets a long stage end early.
    [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }

    /// Runs callbacks until every task is done. Throws what a stage or a callback threw.
    void wait();

    [[nodiscard]] std::vector<device_usage> usage() const;

private:
    struct device_state {
        device* worker;
        device_usage usage;
        std::size_t running_kernels = 0;
        clock::time_point busy_since{};
        std::condition_variable has_command{};
    };

    void serve(std::size_t index);
    void execute(const command& next, device_state& state, std::unique_lock<std::mutex>& lock);
    void wake_devices();

    mutable std::mutex mutex_;
    std::condition_variable has_room_;
    std::condition_variable has_callback_;
    dispatcher dispatcher_;
    timeline* trace_;
    std::stop_source stop_;
    std::exception_ptr error_;
    std::deque<device_state> devices_;
    std::vector<std::jthread> threads_;
};

}  // namespace swsearch::scheduling
