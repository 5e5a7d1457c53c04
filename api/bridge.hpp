// Between the API's options, listeners and exceptions, and those of the search. This header is private.
#pragma once

#include <utility>

#include "align_kernels/cpu/thread_pool.hpp"
#include "api/swsearch.hpp"
#include "search/options/request.hpp"
#include "search/request/observer.hpp"

namespace swsearch::api {

/// Sets those options too, and settles the request. Throws std::invalid_argument for an option of another scope.
[[nodiscard]] request settled(request chosen, const named_options& named, scope where);
[[nodiscard]] request request_of(const options& chosen);
[[nodiscard]] device_choice devices_of(hardware devices, std::optional<int> threads, const named_options& named);

/// While it lives, the threads that the calling thread starts are not held to the one core that OpenMP may have given
/// it.
class unbound_thread {
public:
    unbound_thread() = default;
    unbound_thread(const unbound_thread&) = delete;
    unbound_thread& operator=(const unbound_thread&) = delete;
    ~unbound_thread() { ::sched_setaffinity(0, sizeof before_, before_.data()); }

private:
    cpu::core_mask before_ = cpu::unbind_thread();
};

/// Gives the exception that is being handled the type that the public header promises.
[[noreturn]] void rethrow_as_promised(const std::stop_token& stop = {});

class progress_observer final : public warning_observer {
public:
    explicit progress_observer(const options& chosen)
        : warning_observer(chosen.warn), on_progress_(chosen.on_progress) {}

    void progress(std::optional<double> share, std::uint64_t /*cells*/, double /*seconds*/) override {
        state_.share = share;
        if (on_progress_) {
            on_progress_(state_);
        }
    }
    void begin_round(std::size_t number, std::size_t most, std::size_t /*queries*/) override {
        state_ = {.round = number, .rounds = most, .share = 0};
    }

private:
    std::function<void(const api::progress&)> on_progress_;
    api::progress state_{.round = 1, .rounds = 1, .share = 0};
};

}  // namespace swsearch::api
