#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch {

/// A place between two columns of an alignment, and the score up to there.
struct path_point {
    std::size_t column = 0;
    std::size_t in_query;
    std::size_t in_target;
    std::int64_t score = 0;

    void advance(const profile& query, std::string_view target, const alignment& path) {
        const char kind = path.columns[column];
        const gap_costs gaps = query.scheme().gaps;
        if (kind == alignment::pair) {
            score += query.score(in_query, target[in_target]);
        } else {
            score -= column > 0 && path.columns[column - 1] == kind ? gaps.extend : gaps.first();
        }
        in_query += kind == alignment::target_only ? 0 : 1;
        in_target += kind == alignment::query_only ? 0 : 1;
        ++column;
    }
};

}  // namespace swsearch
