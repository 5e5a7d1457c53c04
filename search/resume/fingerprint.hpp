// What a checkpoint was made from, also one of versions 1 and 2, whose releases had other defaults and rules.
#pragma once

#include <cstdint>
#include <string_view>

#include "search/plan/search_plan.hpp"

namespace swsearch {

/// Hashes of all that can change the result. They are of contents, so files may be moved or copied.
struct fingerprint {
    std::uint64_t queries;
    std::uint64_t scoring;
    std::uint64_t output;
    std::uint64_t database;
};

/// The plan's, if it had that matrix.
[[nodiscard]] std::uint64_t scoring_hash(const search_plan& plan, const substitution_matrix& matrix);

/// Leaves the database's hash 0.
[[nodiscard]] fingerprint fingerprint_of(const search_plan& plan, std::string_view format_name);

/// How much of a checkpoint still holds under today's rules.
enum class still_valid : std::uint8_t { all, candidates, nothing };

struct earlier_search {
    fingerprint search;  ///< the plan's, as that release would have saved it; the database's hash is 0
    still_valid valid;
};

/// That release may have saved the same command, which meant another search then, or a command for the same search.
/// Where `saved` fits one of these readings, that one is returned.
[[nodiscard]] earlier_search as_earlier_search(const search_plan& plan, std::string_view format_name,
                                               std::uint64_t version, const fingerprint& saved);

}  // namespace swsearch
