#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <utility>

namespace swsearch::scheduling {

using clock = std::chrono::steady_clock;

[[nodiscard]] inline double seconds(clock::duration time) {
    return std::chrono::duration<double>(time).count();
}

[[nodiscard]] inline clock::duration from_seconds(double time) {
    return std::chrono::round<clock::duration>(std::chrono::duration<double>(time));
}

/// Time that passes only while the program waits, so that a simulation runs on one thread and always alike.
class virtual_clock {
public:
    [[nodiscard]] clock::time_point now() const { return now_; }

    /// Events at the same time happen in the order of these calls.
    void after(clock::duration delay, std::function<void()> event) { events_.emplace(now_ + delay, std::move(event)); }

    /// Goes to the next event. Returns false if there is none.
    bool advance() {
        if (events_.empty()) {
            return false;
        }
        const auto next = events_.extract(events_.begin());
        now_ = next.key();
        next.mapped()();
        return true;
    }

    /// Stands for work of the caller's own, such as reading the next task's input.
    void sleep(clock::duration time) {
        const clock::time_point end = now_ + time;
        while (!events_.empty() && events_.begin()->first <= end) {
            advance();
        }
        now_ = end;
    }

private:
    clock::time_point now_;
    std::multimap<clock::time_point, std::function<void()>> events_;
};

}  // namespace swsearch::scheduling
