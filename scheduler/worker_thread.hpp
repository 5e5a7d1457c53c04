#pragma once

#include <exception>
#include <functional>
#include <thread>
#include <tuple>
#include <utility>

#include "scheduler/mailbox.hpp"

namespace swsearch::scheduling {

/// Calls functions in the order given, all of them before it is destroyed. They must not throw.
class worker_thread {
public:
    worker_thread() = default;
    worker_thread(const worker_thread&) = delete;
    worker_thread& operator=(const worker_thread&) = delete;
    ~worker_thread() { queue_.close(); }

    void post(std::function<void()> work) { queue_.put(std::move(work)); }

private:
    mailbox<std::function<void()>> queue_;
    std::jthread thread_{[this] {
        std::ignore = std::current_exception();  // glibc allocates for this now, and not when memory has run out
        while (const auto work = queue_.take()) {
            (*work)();
        }
    }};
};

}  // namespace swsearch::scheduling
