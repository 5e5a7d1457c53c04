#include "scheduler/scheduler.hpp"

#include <utility>

namespace swsearch::scheduling {

scheduler::~scheduler() {
    fail(nullptr);
}

void scheduler::add_device(device& worker) {
    const std::scoped_lock lock(mutex_);
    dispatcher_.add_device(worker.traits());
    devices_.emplace_back(&worker, device_usage{.name = worker.traits().name});
    // Commands block, so a device's worker has as many threads as can be busy at once.
    for (std::size_t slot = 0; slot < worker.traits().slots; ++slot) {
        threads_.emplace_back(&scheduler::serve, this, devices_.size() - 1);
    }
}

bool scheduler::submit(task work) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [this] { return dispatcher_.has_room() || stop_.stop_requested(); });
    if (stop_.stop_requested()) {
        return false;
    }
    dispatcher_.submit(std::move(work));
    wake_devices();
    return true;
}

void scheduler::close() {
    const std::scoped_lock lock(mutex_);
    dispatcher_.close();
    wake_devices();
    has_callback_.notify_all();
}

void scheduler::fail(std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    if (stop_.request_stop()) {
        error_ = std::move(error);
    }
    for (device_state& state : devices_) {
        state.has_command.notify_all();
    }
    has_room_.notify_all();
    has_callback_.notify_all();
}

void scheduler::wait() {
    std::unique_lock lock(mutex_);
    while (!stop_.stop_requested() && !dispatcher_.done()) {
        auto due = dispatcher_.retire();
        if (!due) {
            has_callback_.wait(lock);
            continue;
        }
        has_room_.notify_all();
        wake_devices();
        lock.unlock();
        const clock::time_point begin = clock::now();
        try {
            due->second.callback();
        } catch (...) {
            fail(std::current_exception());
        }
        if (trace_ != nullptr) {
            trace_->record(
                {.name = "callback", .where = {}, .task = due->first, .size = due->second.size, .begin = begin});
        }
        due.reset();
        lock.lock();
    }
    if (error_) {
        std::rethrow_exception(error_);
    }
}

std::vector<device_usage> scheduler::usage() const {
    const std::scoped_lock lock(mutex_);
    std::vector<device_usage> all;
    all.reserve(devices_.size());
    for (const device_state& state : devices_) {
        all.push_back(state.usage);
    }
    return all;
}

/// One thread is enough: a thread that finds a command wakes the next.
void scheduler::wake_devices() {
    for (device_state& state : devices_) {
        state.has_command.notify_one();
    }
}

void scheduler::serve(std::size_t index) {
    std::unique_lock lock(mutex_);
    device_state& state = devices_[index];
    while (!stop_.stop_requested()) {
        if (const auto next = dispatcher_.start(index)) {
            state.has_command.notify_one();
            has_room_.notify_all();
            execute(*next, state, lock);
        } else {
            state.has_command.wait(lock);
        }
    }
}

void scheduler::execute(const command& next, device_state& state, std::unique_lock<std::mutex>& lock) {
    const clock::time_point begin = clock::now();
    const bool is_kernel = next.step == stage::kernel;
    if (is_kernel && state.running_kernels++ == 0) {
        state.busy_since = begin;
    }
    lock.unlock();
    try {
        state.worker->execute(*next.work, next.step, next.where);
    } catch (...) {
        fail(std::current_exception());
    }
    if (trace_ != nullptr) {
        constexpr std::array names{"download", "kernel", "readback"};
        trace_->record({.name = names[static_cast<std::size_t>(next.step)],
                        .where = next.where,
                        .task = next.id,
                        .size = next.work->size,
                        .begin = begin});
    }
    lock.lock();
    if (is_kernel && --state.running_kernels == 0) {
        state.usage.busy_seconds += seconds(clock::now() - state.busy_since);
    }
    dispatcher_.finish(next);
    if (next.step == stage::readback) {
        ++state.usage.tasks;
        has_callback_.notify_all();
    }
}

}  // namespace swsearch::scheduling
