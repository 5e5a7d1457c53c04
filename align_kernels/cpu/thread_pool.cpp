#include "align_kernels/cpu/thread_pool.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <shared_mutex>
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

void thread_pool::share(std::size_t count, const std::function<void(std::size_t)>& work) {
    struct progress {
        std::atomic<std::size_t> next = 0;
        std::shared_mutex taking_calls;
        std::atomic_flag has_failed;
        std::exception_ptr failure;
    };
    // A helper may start after this has returned. It then finds no call left, and does not touch `work`.
    const auto shared = std::make_shared<progress>();
    const auto take_calls = [shared, count, &work](const auto& prepare) {
        const std::shared_lock lock(shared->taking_calls);
        try {
            prepare();
            for (std::size_t own = shared->next++; own < count; own = shared->next++) {
                work(own);
            }
        } catch (...) {
            shared->next = count;
            if (!shared->has_failed.test_and_set()) {
                shared->failure = std::current_exception();
            }
        }
    };
    take_calls([&] {
        for (std::size_t threads = 1; threads < std::min<std::size_t>(count, size_); ++threads) {
            post([take_calls] { take_calls([] {}); }, true);
        }
    });
    const std::scoped_lock all_have_ended(shared->taking_calls);
    if (shared->failure) {
        std::rethrow_exception(std::exchange(shared->failure, nullptr));
    }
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
