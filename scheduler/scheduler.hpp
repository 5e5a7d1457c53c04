// Runs a stream of tasks on devices, overlapping the download, kernel and readback of different tasks.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "scheduler/device.hpp"
#include "scheduler/errors.hpp"
#include "scheduler/options.hpp"
#include "scheduler/usage.hpp"

namespace swsearch::scheduling {

/// All members may be called from any thread. The devices must outlive it, and serve no other scheduler meanwhile.
class scheduler {
public:
    /// Takes tasks, and holds them until start().
    explicit scheduler(const schedule_options& options);
    explicit scheduler(const std::vector<device*>& devices, const schedule_options& options = {});
    scheduler(const scheduler&) = delete;
    scheduler& operator=(const scheduler&) = delete;
    /// Abandons what has not started and waits for what has.
    ~scheduler();

    void start(const std::vector<device*>& devices);

    /// Blocks while the buffer is full, unless the task is urgent. Returns false, dropping the task, after an error.
    bool submit(task work);
    /// While it is paused, only urgent tasks begin.
    void pause(bool is_paused);
    /// Says that no more tasks will come before wait() returns.
    void close();
    /// Returns when the input is closed and every task has been called back. Then the scheduler takes tasks again, and
    /// the devices keep their regions. After an error it throws that, once no stage or callback is running.
    void wait();
    void finish() {
        close();
        wait();
    }

    /// Stops the scheduler for good. Only the first error counts.
    void fail(std::exception_ptr error);
    void cancel() { fail(std::make_exception_ptr(cancelled())); }
    [[nodiscard]] std::exception_ptr error() const;

    [[nodiscard]] std::vector<device_usage> usage() const;

private:
    class engine;
    std::unique_ptr<engine> engine_;
};

}  // namespace swsearch::scheduling
