#include "align_kernels/cpu/thread_pool.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <tuple>
#include <vector>

namespace swsearch::cpu {
namespace {

core_mask affinity() {
    core_mask mask{};
    ::sched_getaffinity(0, sizeof mask, mask.data());
    return mask;
}

}  // namespace

core_mask usable_cores() {
    core_mask mask{};
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> cores(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, cores.data());
        for (const int core : cores) {
            CPU_SET_S(core, sizeof mask, mask.data());
        }
    }
    return omp_get_num_places() > 0 ? mask : affinity();
}

core_mask unbind_thread() {
    const core_mask before = affinity();
    const core_mask all = usable_cores();
    ::sched_setaffinity(0, sizeof all, all.data());
    return before;
}

void thread_pool::post(std::function<void()> job, bool urgent) {
    const std::scoped_lock lock(mutex_);
    if (!leader_.joinable()) {
        leader_ = std::jthread([this](const std::stop_token& stop) {
#pragma omp parallel num_threads(size_)  // NOLINT(openmp-use-default-none): GCC 12 cannot name `this` there
            serve(stop);
        });
    }
    jobs_.insert(urgent ? jobs_.begin() : jobs_.end(), std::move(job));
    has_job_.notify_one();
}

void thread_pool::for_each(std::size_t count, const std::function<void(std::size_t)>& work, bool urgent) {
    // Urgent jobs start in the opposite order to that of their posting, so each takes its number as it starts.
    std::atomic<std::size_t> next = 0;
    const auto run_next = [&] {
        try {
            if (const std::size_t own = next++; own < count) {
                work(own);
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
