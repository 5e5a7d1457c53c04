#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>

#include "io/text/alignment_reader.hpp"
#include "scheduler/timeline.hpp"

namespace swsearch {

/// Hears from a running search, on any of its threads.
class observer {
public:
    observer() = default;
    observer(const observer&) = delete;
    observer& operator=(const observer&) = delete;
    virtual ~observer() = default;

    virtual void warn(const std::string& message) = 0;
    virtual void note(const std::string& message) = 0;
    /// `share` is unknown for a database from a pipe.
    virtual void progress(std::optional<double> share, std::uint64_t cells, double seconds) = 0;
    /// Only an iterated search calls this. Progress is then that of the round.
    virtual void begin_round(std::size_t /*number*/, std::size_t /*most*/, std::size_t /*queries*/) {}
};

/// Hears only the warnings, if it has a function for them.
class warning_observer : public observer {
public:
    explicit warning_observer(std::function<void(const std::string&)> hear = {}) : hear_(std::move(hear)) {}

    void warn(const std::string& message) override {
        if (hear_) {
            hear_(message);
        }
    }
    void note(const std::string& /*message*/) override {}
    void progress(std::optional<double> /*share*/, std::uint64_t /*cells*/, double /*seconds*/) override {}

private:
    std::function<void(const std::string&)> hear_;
};

class checkpoint;
struct search_method;

/// Takes a query's number and an alignment from which its profile is made: at the start, and after each round that
/// changes it. Calls for different queries may come at once.
using family_observer = std::function<void(std::size_t, const io::stacked_alignment&, const search_method&)>;

/// What watches and stops a search. All but the listener are optional.
struct search_hooks {
    observer& listener;
    scheduling::timeline* trace = nullptr;
    checkpoint* saved = nullptr;  ///< the sink must write to its output
    std::stop_token interrupt{};  ///< makes the search save any checkpoint and throw `interrupted`
    family_observer see_family{};
};

struct interrupted : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// For where there is no progress to save.
inline void throw_if_stopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw interrupted("the search was stopped");
    }
}

}  // namespace swsearch
