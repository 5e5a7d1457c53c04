// Gives the dispatcher its lock, its clock and the thread for callbacks.
#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <list>
#include <mutex>
#include <utility>

#include "scheduler/dispatcher.hpp"
#include "scheduler/timeline.hpp"
#include "scheduler/worker_thread.hpp"

namespace swsearch::scheduling {

class scheduler::engine {
public:
    explicit engine(const schedule_options& options) : options_(options), dispatcher_(options) {}

    void start(const std::vector<device*>& devices) {
        if (devices.empty()) {
            throw std::invalid_argument("a scheduler needs a device");
        }
        const std::scoped_lock lock(mutex_);
        for (device* added : devices) {
            dispatcher_.add_device(added->traits());
            devices_.push_back(added);
            meters_.emplace_back(added->traits().name);
        }
        advance();
    }

    bool submit(task work) {
        std::unique_lock lock(mutex_);
        block(lock, has_room_, [&] { return work.is_urgent || dispatcher_.has_room() || error_; });
        if (error_) {
            return false;
        }
        dispatcher_.submit(std::move(work), now());
        advance();
        return true;
    }

    void pause(bool is_paused) {
        const std::scoped_lock lock(mutex_);
        dispatcher_.pause(is_paused);
        advance();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        dispatcher_.close();
        advance();
    }

    std::exception_ptr wait() {
        std::unique_lock lock(mutex_);
        block(lock, has_ended_, [this] { return has_ended(); });
        dispatcher_.reopen();
        return stop_.stop_requested() ? error_ : std::exchange(error_, nullptr);
    }

    void fail(std::exception_ptr error) {
        const std::scoped_lock lock(mutex_);
        stop(std::move(error));
        advance();
    }

    std::exception_ptr error() const {
        const std::scoped_lock lock(mutex_);
        return error_;
    }

    std::vector<device_usage> usage() const {
        const std::scoped_lock lock(mutex_);
        std::vector<device_usage> all;
        for (std::size_t index = 0; index < meters_.size(); ++index) {
            all.emplace_back(meters_[index].total()).failed = dispatcher_.has_failed(index);
        }
        return all;
    }

private:
    struct running_command {
        command order;
        clock::time_point begin;
    };

    [[nodiscard]] clock::time_point now() const {
        return options_.simulated == nullptr ? clock::now() : options_.simulated->now();
    }

    [[nodiscard]] bool has_ended() const {
        return running_.empty() && !calling_back_ && dispatcher_.is_empty() && (dispatcher_.is_closed() || error_);
    }

    template <class predicate>
    void block(std::unique_lock<std::mutex>& lock, std::condition_variable& changed, predicate ready) {
        if (options_.simulated == nullptr) {
            changed.wait(lock, ready);
            return;
        }
        while (!ready()) {
            lock.unlock();
            if (!options_.simulated->advance()) {
                throw std::logic_error("the simulation waits for something that cannot happen");
            }
            lock.lock();
        }
    }

    void stop(std::exception_ptr error) {
        if (stop_.request_stop()) {
            error_ = std::move(error);
        }
    }

    /// Starts whatever can start. Every change of state ends with this.
    void advance() {
        try {
            for (std::optional<command> next; !error_ && (next = dispatcher_.start(now()));) {
                next->stop = stop_.get_token();
                const auto entry = running_.insert(running_.end(), {.order = std::move(*next), .begin = now()});
                devices_[entry->order.where.device]->start(
                    entry->order, [this, entry](outcome result) { complete(entry, std::move(result)); });
            }
        } catch (const lost_data&) {
            error_ = std::current_exception();
        } catch (...) {
            stop(std::current_exception());
        }
        if (!calling_back_ && (error_ ? running_.empty() && !dispatcher_.is_empty() : dispatcher_.due().has_value())) {
            calling_back_ = true;
            if (options_.simulated == nullptr) {
                callbacks_.post([this] { call_back(); });
            } else {
                options_.simulated->after({}, [this] { call_back(); });
            }
        }
        if (dispatcher_.has_room() || error_) {
            has_room_.notify_all();
        }
        if (has_ended()) {
            has_ended_.notify_all();
        }
    }

    void complete(std::list<running_command>::iterator entry, outcome result) {
        const std::scoped_lock lock(mutex_);
        const command& done = entry->order;
        const clock::time_point end = now();
        const bool succeeded = !result.error;
        if (succeeded) {
            record(done, result.time ? std::max(entry->begin, end - *result.time) : entry->begin, end);
        } else {
            react(done.where.device, std::exchange(result.error, nullptr));
        }
        dispatcher_.finish(done, succeeded, end);
        running_.erase(entry);
        advance();
    }

    void record(const command& done, clock::time_point begin, clock::time_point end) {
        meters_[done.where.device].add(done, begin, end);
        if (options_.trace != nullptr) {
            constexpr per_stage<std::string_view> names{"download", "kernel", "readback"};
            const bool is_flush = done.work == nullptr;
            options_.trace->record({.name = is_flush ? "flush" : names[done.step],
                                    .where = done.where,
                                    .task = done.id,
                                    .size = is_flush ? 0 : done.work->size,
                                    .begin = begin,
                                    .end = end});
        }
    }

    void react(std::size_t index, const std::exception_ptr& error) {
        try {
            std::rethrow_exception(error);
        } catch (const device_failure& failure) {
            if (dispatcher_.has_failed(index) || stop_.stop_requested()) {
                return;
            }
            dispatcher_.drop_device(index, now());
            const std::string news = devices_[index]->traits().name + " failed: " + failure.what();
            if (++failed_ == devices_.size()) {
                stop(std::make_exception_ptr(device_failure(news + "; no device is left")));
            } else if (const std::string warning = news + "; the other devices take its tasks"; options_.warn) {
                options_.warn(warning);
            } else {
                std::fprintf(stderr, "warning: %s\n", warning.c_str());
            }
        } catch (...) {
            stop(error);
        }
    }

    /// Tasks are also destroyed here, outside the lock, since they may own much.
    void call_back() {
        std::unique_lock lock(mutex_);
        for (std::optional<std::uint64_t> id; !error_ && (id = dispatcher_.due());) {
            const task& work = dispatcher_[*id];
            lock.unlock();
            invoke(*id, work);
            lock.lock();
            std::optional<task> retired = dispatcher_.retire(*id);
            advance();
            lock.unlock();
            retired.reset();
            lock.lock();
        }
        if (error_ && running_.empty()) {
            auto abandoned = dispatcher_.abandon(now());
            lock.unlock();
            abandoned.clear();
            lock.lock();
        }
        calling_back_ = false;
        advance();
    }

    void invoke(std::uint64_t id, const task& work) {
        if (!work.callback) {
            return;
        }
        const clock::time_point begin = now();
        try {
            work.callback();
        } catch (...) {
            fail(std::current_exception());
        }
        if (options_.trace != nullptr) {
            options_.trace->record(
                {.name = "callback", .where = {}, .task = id, .size = work.size, .begin = begin, .end = now()});
        }
    }

    schedule_options options_;
    mutable std::mutex mutex_;
    std::condition_variable has_room_;
    std::condition_variable has_ended_;
    dispatcher dispatcher_;
    std::vector<device*> devices_;
    std::vector<usage_meter> meters_;
    std::list<running_command> running_;
    std::size_t failed_ = 0;
    bool calling_back_ = false;
    std::stop_source stop_;
    std::exception_ptr error_;  ///< without a stop, it is lost_data, which lasts until wait() has reported it
    worker_thread callbacks_;
};

scheduler::scheduler(const schedule_options& options) : engine_(std::make_unique<engine>(options)) {}

scheduler::scheduler(const std::vector<device*>& devices, const schedule_options& options) : scheduler(options) {
    start(devices);
}

scheduler::~scheduler() {  // NOLINT(bugprone-exception-escape): nothing could be done about it
    cancel();
    engine_->wait();
}

void scheduler::start(const std::vector<device*>& devices) {
    engine_->start(devices);
}

bool scheduler::submit(task work) {
    return engine_->submit(std::move(work));
}

void scheduler::pause(bool is_paused) {
    engine_->pause(is_paused);
}

void scheduler::close() {
    engine_->close();
}

void scheduler::wait() {
    if (const std::exception_ptr failure = engine_->wait()) {
        std::rethrow_exception(failure);
    }
}

void scheduler::fail(std::exception_ptr error) {
    engine_->fail(std::move(error));
}

std::exception_ptr scheduler::error() const {
    return engine_->error();
}

std::vector<device_usage> scheduler::usage() const {
    return engine_->usage();
}

}  // namespace swsearch::scheduling
