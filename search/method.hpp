// How sequences are compared, once the options have met the inputs.
#pragma once

#include <optional>

#include "search/frames.hpp"
#include "search/observer.hpp"
#include "search/options.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

struct search_method {
    io::program mode;
    scoring_scheme scheme;
    reading queries{};
    reading targets{};
    std::optional<statistics> significance{};  ///< none if the output and the filter need no statistics
};

[[nodiscard]] reading target_reading(io::program mode, const scoring_choice& choice);

/// Throws usage_error for options that do not suit the mode, and io::error for a bad matrix file.
[[nodiscard]] search_method choose_method(const search_options& options, io::program mode, observer& listener);

}  // namespace swsearch
