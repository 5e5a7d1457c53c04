// What a checkpoint was made from.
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

}  // namespace swsearch
