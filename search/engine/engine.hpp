#pragma once

#include <future>
#include <mutex>
#include <stop_token>
#include <vector>

#include <functional>
#include <memory>
#include "scheduler/device.hpp"
#include "search/engine/workers.hpp"
#include "search/request/observer.hpp"

namespace swsearch {

struct search_plan;
struct scan_job;
struct align_job;

/// Adds to a task what lets it run in another process. Scans come from one thread, and alignments from any.
class task_describer {
public:
    task_describer() = default;
    task_describer(const task_describer&) = delete;
    task_describer& operator=(const task_describer&) = delete;
    virtual ~task_describer() = default;

    virtual void describe(scheduling::task& task, const scan_job& job) = 0;
    virtual void describe(scheduling::task& task, const align_job& job) = 0;
};

/// Devices in other processes, to which a task must be described. hosts/ has the one kind.
class remote_devices {
public:
    remote_devices() = default;
    remote_devices(const remote_devices&) = delete;
    remote_devices& operator=(const remote_devices&) = delete;
    virtual ~remote_devices() = default;

    /// Waits until they are open.
    [[nodiscard]] virtual std::vector<std::unique_ptr<scheduling::device>> connect() = 0;
    /// For one search, whose plan must outlive it.
    [[nodiscard]] virtual std::unique_ptr<task_describer> describer_for(const search_plan& plan) const = 0;
};

/// The devices and threads that searches run on. It knows no scoring, and serves any number of searches. Those that
/// come at once, from several threads, take turns on the devices.
class engine {
public:
    /// The devices, for one round.
    struct turn {
        std::unique_lock<std::timed_mutex> lock;
        const std::vector<worker>& workers;
    };

    /// Returns at once, so that inputs can be read while the devices open. `remote` must outlive this.
    explicit engine(const device_choice& choice, remote_devices* remote = nullptr);

    /// Waits until the devices are open and free. Throws if one that was asked for is not usable. The first caller's
    /// listener hears of those that were passed over. A stop ends the wait with scheduling::cancelled.
    [[nodiscard]] turn take_turn(observer& listener, const std::stop_token& stop = {});

    /// The number of devices if each of them keeps targets, and otherwise 0. Waits until they are open.
    [[nodiscard]] std::size_t keepers() const;

    [[nodiscard]] const cpu::simd_kernels& simd() const { return simd_; }
    [[nodiscard]] cpu::thread_pool& threads() { return threads_; }
    [[nodiscard]] const remote_devices* remote() const { return remote_; }

private:
    cpu::simd_kernels simd_;
    cpu::thread_pool threads_;
    remote_devices* remote_;
    std::timed_mutex in_use_;
    bool has_reported_ = false;
    opened_workers opened_;
    std::shared_future<void> opening_;  ///< last, since destroying it waits for the thread that fills the rest
};

}  // namespace swsearch
