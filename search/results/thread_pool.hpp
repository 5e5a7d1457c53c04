#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace swsearch {

/// Threads that each have a `state` to work with. Unlike an OpenMP loop, it takes more work while a long job runs.
/// Destroying it drops the jobs that have not started.
template <class state, class result>
class thread_pool {
public:
    thread_pool(std::size_t most_threads, std::function<state()> make_state)
        : most_threads_(most_threads), make_state_(std::move(make_state)) {}

    /// From one thread only.
    template <class function>
    [[nodiscard]] std::future<result> submit(function work, bool urgent) {
        job next(std::move(work));
        std::future<result> outcome = next.get_future();
        {
            const std::scoped_lock lock(mutex_);
            jobs_.insert(urgent ? jobs_.begin() : jobs_.end(), std::move(next));
        }
        has_job_.notify_one();
        if (threads_.size() < most_threads_) {
            threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
        }
        return outcome;
    }

private:
    using job = std::packaged_task<result(state&)>;

    void serve(const std::stop_token& stop) {
        state own = make_state_();
        std::unique_lock lock(mutex_);
        while (has_job_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
            job next = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            next(own);
            next = {};
            lock.lock();
        }
    }

    std::size_t most_threads_;
    std::function<state()> make_state_;
    std::mutex mutex_;
    std::condition_variable_any has_job_;
    std::deque<job> jobs_;
    std::vector<std::jthread> threads_;
};

}  // namespace swsearch
