// Where only alignments with a word count, looking for the words takes the place of scoring every pair.
//
// Nothing is lost: no path that has or reaches a word spans more letters than profile::longest_span and the margin in
// scan_request allow, so it lies within that distance of the word.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch {

/// The surroundings of all words, with upper bounds for scores. Nothing if so many pairs have words that it is quicker
/// to score them all, at `speed` as in back_end::traits, and to align only the best.
[[nodiscard]] std::optional<std::vector<found_pair>> windows_around_words(const scan_request& request, double speed,
                                                                          const std::stop_token& stop);

}  // namespace swsearch
