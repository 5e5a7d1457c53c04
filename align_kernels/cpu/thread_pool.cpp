#include "align_kernels/cpu/thread_pool.hpp"

#include <algorithm>
#include <exception>
#include <tuple>

namespace swsearch::cpu {

void thread_pool::post(std::function<void()> job, bool urgent) {
    const std::scoped_lock lock(mutex_);
    if (std::ssize(threads_) < most_threads_) {
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
    jobs_.insert(urgent ? jobs_.begin() : jobs_.end(), std::move(job));
    has_job_.notify_one();
}

void thread_pool::run_jobs(std::size_t count, const std::function<void(std::size_t)>& job, bool urgent) {
    // Urgent jobs start in the opposite order to that of their posting, so each takes its number as it starts.
    std::atomic<std::size_t> next = 0;
    const auto run_next = [&] {
        try {
            if (const std::size_t own = next++; own < count) {
                job(own);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> copies(count);
    const auto await_all = [&] {
        for (const std::future<void>& copy : copies) {
            if (copy.valid()) {
                copy.wait();
            }
        }
    };
    try {
        std::ranges::generate(copies, [&] { return submit(std::cref(run_next), urgent); });
    } catch (...) {
        await_all();
        throw;
    }
    await_all();
    std::ranges::for_each(copies, &std::future<void>::get);
}

void thread_pool::serve(const std::stop_token& stop) {
    std::ignore = std::current_exception();  // glibc allocates for this now, and not when memory has run out
    std::unique_lock lock(mutex_);
    while (has_job_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
        std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
        job = {};
        lock.lock();
    }
}

}  // namespace swsearch::cpu
