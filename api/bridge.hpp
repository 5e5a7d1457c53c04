// Between the API's options, listeners and exceptions, and those of the search. This header is private.
#pragma once

#include <utility>

#include "api/swsearch.hpp"
#include "search/observer.hpp"
#include "search/options/search_words.hpp"

namespace swsearch::api {

/// Throws std::invalid_argument for an option of another scope.
[[nodiscard]] search_words words_of(const named_options& named, scope where);
[[nodiscard]] search_settings settings_of(const options& chosen);
[[nodiscard]] device_choice devices_of(hardware devices, std::optional<int> threads);

/// Gives the exception that is being handled the type that the public header promises.
[[noreturn]] void rethrow_as_promised(const std::stop_token& stop = {});

class handler_observer final : public observer {
public:
    explicit handler_observer(warning_handler warn, std::function<void(const api::progress&)> on_progress = {})
        : warn_(std::move(warn)), on_progress_(std::move(on_progress)) {}

    void warn(const std::string& message) override {
        if (warn_) {
            warn_(message);
        }
    }
    void note(const std::string& /*message*/) override {}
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
    warning_handler warn_;
    std::function<void(const api::progress&)> on_progress_;
    api::progress state_{.round = 1, .rounds = 1, .share = 0};
};

}  // namespace swsearch::api
