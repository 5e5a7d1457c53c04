// What a search finds for one query. These are values: they hold nothing of the engine or the database.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "search/align/aligner.hpp"
#include "search/database/kept_target.hpp"
#include "search/ranking.hpp"

namespace swsearch {

struct hit {
    std::uint64_t number;  ///< the target's place in the database
    std::shared_ptr<const kept_target> target;
    std::vector<hsp> alignments;  ///< the best first
};

struct query_result {
    std::size_t query;        ///< its place among the plan's
    database_size database;   ///< as E-values assume it
    std::vector<hit> hits{};  ///< the best first
    /// The first target that the limit on hits left out, if it passes the other limits.
    std::optional<hit_rank> first_cut{};
};

}  // namespace swsearch
