// The threads that scan, align and format. They are one OpenMP team, so OMP_PLACES and OMP_PROC_BIND place them.
#pragma once

#include <sched.h>

#include <array>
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

namespace swsearch::cpu {

/// Linux has at most 8192 cores.
using core_mask = std::array<cpu_set_t, 8>;

/// The cores of OpenMP's places if it has any, and otherwise those of the calling thread.
[[nodiscard]] core_mask usable_cores();

/// Under OMP_PROC_BIND, OpenMP binds a process's first thread to one place as it loads. Threads that read, or that
/// serve a GPU, would inherit that one core. So this gives the calling thread all usable cores, and returns those that
/// it had.
core_mask unbind_thread();

/// Any thread may give it jobs, but a job must not wait for another. Destroying it drops the jobs that have not
/// started.
class thread_pool {
public:
    explicit thread_pool(int threads) : size_(threads) {}

    [[nodiscard]] int size() const { return size_; }

    /// An urgent job goes ahead of all that wait.
    template <class function>
    [[nodiscard]] std::future<std::invoke_result_t<function>> submit(function work, bool urgent = false) {
        auto task = std::make_shared<std::packaged_task<std::invoke_result_t<function>()>>(std::move(work));
        post([task] { (*task)(); }, urgent);
        // Not sooner: dropping a task that has a future takes memory, and posting fails for the lack of it.
        return task->get_future();
    }

    /// Calls work(i) for every i below `count`, in order, each as a job, and waits for them all. After an exception the
    /// rest are skipped, and it is rethrown.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& work, bool urgent = false);

    /// The same for a job that has work to share. The caller takes calls too, and the threads that are free join in, so
    /// it waits only for calls that have started.
    void share(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    void post(std::function<void()> job, bool urgent);
    void serve(const std::stop_token& stop);

    int size_;
    std::mutex mutex_;
    std::condition_variable_any has_job_;
    std::deque<std::function<void()>> jobs_;
    /// Starts the team, at the first job. A team that the caller's own thread started would hang a forked process.
    std::jthread leader_;
};

}  // namespace swsearch::cpu
