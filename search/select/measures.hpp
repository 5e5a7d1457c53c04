// What the selection asks about alignments: composition, identity and coverage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "search/align/aligner.hpp"
#include "search/plan/method.hpp"

namespace swsearch {

/// The two sequences of a pair.
struct aligned_sequences {
    const search_method& method;
    const query_batch& batch;
    std::uint32_t query;             ///< within the batch
    std::string_view query_letters;  ///< as they were given
    const kept_target& target;
    std::span<const composition_rule::odds_row> own_odds;  ///< of the query
};

/// What the method's rule for composition takes from the score.
[[nodiscard]] double discount_of(const hsp& aligned, const aligned_sequences& pair);

/// Whether it passes the limits on identity, coverage and soft masks.
[[nodiscard]] bool has_wanted_shape(const hsp& aligned, const aligned_sequences& pair, const hit_limits& limits);

}  // namespace swsearch
