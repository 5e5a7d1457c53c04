// How sequences are compared, once the settings have met the inputs.
#pragma once

#include <algorithm>
#include <optional>

#include "io/report/report_format.hpp"
#include "search/letters/frames.hpp"
#include "search/request/observer.hpp"
#include "search/request/settings.hpp"
#include "search/statistics/composition.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

class engine;

/// The scoring in the user's terms. Gaps that cost half a point more make the kernels count in half points.
struct shown_scoring {
    match_scores scores{};
    gap_costs gaps{};
    int score_unit = 1;  ///< the kernels' points in one of the user's; scores are rounded down
};

struct search_method {
    io::search_mode mode;
    scoring_scheme scheme;
    shown_scoring shown{};
    frame_set queries{};
    frame_set targets{};
    std::optional<statistics> significance{};  ///< none if the sink and the limits need no statistics
    std::optional<composition_rule> composition{};
    bool scores_by_context = false;

    /// No frame of a query that has letters is shorter.
    [[nodiscard]] std::size_t shortest_frame(std::size_t query_length) const {
        return std::max<std::size_t>(1, queries.frame_length(query_length, 3));
    }
    /// A range of a target's frame, and what the composition rule sees around it.
    [[nodiscard]] letter_range with_flanks(std::size_t length, int frame, letter_range range) const;
    /// The residues of a target without which a window cannot be aligned and judged.
    [[nodiscard]] letter_range letters_needed(std::size_t length, int frame, letter_range window) const {
        return targets.source(length, frame, with_flanks(length, frame, window));
    }
};

[[nodiscard]] frame_set target_frames(io::search_mode mode, const scoring_choice& choice);

/// Without `needs` no statistics are wanted. Those that NCBI has not published are simulated on the engine's threads.
/// Throws usage_error for settings that do not suit the mode, and io::error for a bad matrix file.
[[nodiscard]] search_method choose_method(io::search_mode mode, const search_settings& settings,
                                          std::optional<io::report_needs> needs, engine& machine, observer& listener);

}  // namespace swsearch
