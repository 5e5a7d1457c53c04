#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace swsearch::scheduling {

/// A queue between threads.
template <class value>
class mailbox {
public:
    void put(value next) {
        const std::scoped_lock lock(mutex_);
        queue_.push_back(std::move(next));
        changed_.notify_one();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

    /// Waits for a value. Nothing once the box is closed and empty.
    [[nodiscard]] std::optional<value> take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return closed_ || !queue_.empty(); });
        if (queue_.empty()) {
            return std::nullopt;
        }
        std::optional<value> next(std::move(queue_.front()));
        queue_.pop_front();
        return next;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<value> queue_;
    bool closed_ = false;
};

}  // namespace swsearch::scheduling
