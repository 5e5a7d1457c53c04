#include "search/engine/engine.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "io/background.hpp"
#include "scheduler/errors.hpp"

namespace swsearch {

engine::engine(const device_choice& choice, remote_devices* remote)
    : simd_(choose_simd(choice.simd)), threads_(choice.threads), remote_(remote) {
    opening_ = io::in_background([this, choice] {
        opened_ = open_workers(choice, threads_);
        if (remote_ != nullptr) {
            for (auto& device : remote_->connect()) {
                opened_.workers.push_back({.device = std::move(device)});
            }
        }
    });
}

engine::turn engine::take_turn(observer& listener, const std::stop_token& stop) {
    std::unique_lock lock(in_use_, std::defer_lock);
    // ThreadSanitizer follows waits by the system's clock only.
    while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(50))) {
        if (stop.stop_requested()) {
            throw scheduling::cancelled();
        }
    }
    opening_.get();
    if (!std::exchange(has_reported_, true)) {
        if (!opened_.warning.empty()) {
            listener.warn(opened_.warning);
        }
    }
    return {.lock = std::move(lock), .workers = opened_.workers};
}

std::size_t engine::keepers() const {
    std::shared_future(opening_).get();
    return std::ranges::all_of(opened_.workers, &worker::keeps_targets) ? opened_.workers.size() : 0;
}

}  // namespace swsearch
