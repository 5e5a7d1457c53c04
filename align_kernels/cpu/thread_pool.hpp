#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace swsearch::cpu {

/// The threads that scan, align and format. They start as jobs come. Any thread may give it jobs, but a job must not
/// wait for another. Destroying it drops the jobs that have not started.
class thread_pool {
public:
    explicit thread_pool(int threads) : most_threads_(threads) {}

    [[nodiscard]] int size() const { return most_threads_; }

    /// The job must not throw. An urgent one goes ahead of all that wait.
    void post(std::function<void()> job, bool urgent = false);

    template <class function>
    [[nodiscard]] std::future<std::invoke_result_t<function>> submit(function work, bool urgent = false) {
        auto task = std::make_shared<std::packaged_task<std::invoke_result_t<function>()>>(std::move(work));
        auto outcome = task->get_future();
        post([task = std::move(task)] { (*task)(); }, urgent);
        return outcome;
    }

    /// Calls work(own, i) for every i below `count`, in order, on whichever thread is free; `own` is that thread's
    /// `state`. Returns when all calls have. The first exception ends the loop and is rethrown.
    template <class state, class function>
    void for_each(std::size_t count, function work) {
        std::atomic<std::size_t> next = 0;
        run_jobs(std::min<std::size_t>(count, most_threads_), [&](std::size_t /*copy*/) {
            try {
                state own{};
                for (std::size_t i = next++; i < count; i = next++) {
                    work(own, i);
                }
            } catch (...) {
                next = count;
                throw;
            }
        });
    }

    /// Posts job(i) for every i below `count`, and waits for them all, so other jobs can come between them. After an
    /// exception the rest are skipped, and it is rethrown.
    void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job, bool urgent = false);

private:
    void serve(const std::stop_token& stop);

    int most_threads_;
    std::mutex mutex_;
    std::condition_variable_any has_job_;
    std::deque<std::function<void()>> jobs_;
    std::vector<std::jthread> threads_;
};

}  // namespace swsearch::cpu
