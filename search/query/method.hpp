// How sequences are compared, once the settings have met the inputs.
#pragma once

#include <optional>

#include "io/report_format.hpp"
#include "search/observer.hpp"
#include "search/query/frames.hpp"
#include "search/settings.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

class engine;

struct search_method {
    io::search_mode mode;
    scoring_scheme scheme;
    frame_set queries{};
    frame_set targets{};
    std::optional<statistics> significance{};  ///< none if the sink and the limits need no statistics
};

[[nodiscard]] frame_set target_frames(io::search_mode mode, const scoring_choice& choice);

/// Without `needs` no hits are wanted. Statistics that NCBI has not published are simulated on the engine's threads.
/// Throws usage_error for settings that do not suit the mode, and io::error for a bad matrix file.
[[nodiscard]] search_method choose_method(io::search_mode mode, const search_settings& settings,
                                          std::optional<io::report_needs> needs, engine& machine, observer& listener);

}  // namespace swsearch
