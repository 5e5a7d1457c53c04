#pragma once

#include <functional>
#include <mutex>
#include <string>

#include "search/request/observer.hpp"

namespace swsearch::test {

struct recorder final : observer {
    void warn(const std::string& message) override { note(message); }

    void note(const std::string& message) override {
        const std::scoped_lock lock(mutex);
        messages += message;
    }

    void progress(std::optional<double> done, std::uint64_t /*cells*/, double /*seconds*/) override {
        share = done.value_or(-1);
        after_task();
    }

    std::mutex mutex;
    std::string messages;
    double share = 0;
    std::function<void()> after_task = [] {};
};

}  // namespace swsearch::test
