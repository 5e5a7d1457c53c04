#include "search/engine/engine.hpp"

#include <utility>

namespace swsearch {

engine::engine(const device_choice& choice, remote_devices* remote)
    : simd_(choose_simd(choice.simd)), threads_(choice.threads), remote_(remote) {
    opening_ = std::async(std::launch::async, [this, choice] {
        opened_ = open_workers(choice, threads_);
        if (remote_ != nullptr) {
            for (auto& device : remote_->connect()) {
                opened_.workers.push_back({.device = std::move(device), .scanners = {}});
            }
        }
    });
}

engine::turn engine::take_turn(observer& listener) {
    std::unique_lock lock(in_use_);
    opening_.get();
    if (!std::exchange(has_reported_, true)) {
        if (!opened_.warning.empty()) {
            listener.warn(opened_.warning);
        }
        if (!opened_.note.empty()) {
            listener.note(opened_.note);
        }
    }
    return {.lock = std::move(lock), .workers = opened_.workers};
}

}  // namespace swsearch
