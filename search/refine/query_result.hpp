// What a search finds for one query. These are values: they hold nothing of the engine or the database.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "align_kernels/scanner.hpp"
#include "search/database/kept_target.hpp"
#include "search/ranking.hpp"

namespace swsearch {

/// Neighbouring columns of an alignment that are of one kind, by the letters in alignment.hpp.
struct column_run {
    char kind;
    std::uint32_t length;
};

/// One alignment of a pair. Unless the plan aligns, it has no ranges and no columns.
struct hsp {
    int score;
    int query_frame;
    int target_frame;
    double bits = 0;
    double evalue = 0;
    letter_range query{};   ///< in the query's frame
    letter_range target{};  ///< in the target's frame
    std::vector<column_run> columns{};
    double discount = 0;  ///< what composition takes from the score
};

struct hit {
    std::uint64_t number;  ///< the target's place in the database
    std::shared_ptr<const kept_target> target;
    std::vector<hsp> alignments;  ///< the best first
};

struct query_result {
    std::size_t query;        ///< its place among the plan's
    database_size database;   ///< as E-values assume it
    std::vector<hit> hits{};  ///< the best first
    /// The first target that the limit on hits left out, if it passes the limit on E-values.
    std::optional<hit_rank> first_cut{};
};

}  // namespace swsearch
