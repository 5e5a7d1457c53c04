#pragma once

#include <stdexcept>
#include <stop_token>

#include "scheduler/timeline.hpp"
#include "search/observer.hpp"

namespace swsearch {

class checkpoint;

/// What watches and stops a search. All but the listener are optional.
struct search_aids {
    observer& listener;
    scheduling::timeline* trace = nullptr;
    checkpoint* saved = nullptr;  ///< the sink must write to its output
    std::stop_token interrupt{};  ///< makes the search save any checkpoint and throw `interrupted`
};

struct interrupted : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace swsearch
