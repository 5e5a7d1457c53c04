#include "search/refine/culling.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "search/refine/hit_choice.hpp"

namespace swsearch {
namespace {

struct query_claim {
    double score;
    letter_range range;  ///< in the query's own letters, whatever the strand or frame
    hsp* source;
};

/// As in BLAST+: it overlaps at least half of the other, and is no shorter unless its score makes up for that. A
/// relative difference in score counts three times as much as one in length.
bool covers(const query_claim& better, const query_claim& other) {
    const auto relative = [](double a, double b) { return (a - b) / (a + b); };
    const auto length = static_cast<double>(other.range.size());
    const double overlap = static_cast<double>(std::min(better.range.end, other.range.end)) -
                           std::max(better.range.begin, other.range.begin);
    return 2 * overlap >= length &&
           3 * relative(better.score, other.score) + relative(static_cast<double>(better.range.size()), length) >= 0;
}

}  // namespace

void cull(query_result& result, const search_plan& plan) {
    const hit_limits& limits = plan.settings.limits;
    if (limits.culling_limit == 0) {
        return;
    }
    const std::size_t query_length = plan.queries.residues[result.query].size();
    std::vector<query_claim> claims;
    for (hit& found : result.hits) {
        for (hsp& one : found.alignments) {
            claims.push_back(
                {1.0 * one.score, plan.method.queries.source(query_length, one.query_frame, one.query), &one});
        }
    }
    std::ranges::stable_sort(claims, std::greater{}, &query_claim::score);
    std::vector<query_claim> kept;
    for (const query_claim& next : claims) {
        const std::size_t covering =
            std::ranges::count_if(kept, [&](const query_claim& one) { return covers(one, next); });
        if (covering < limits.culling_limit) {
            kept.push_back(next);
        } else {
            next.source->columns.clear();
        }
    }
    for (hit& found : result.hits) {
        std::erase_if(found.alignments, [](const hsp& one) { return one.columns.empty(); });
    }
    std::erase_if(result.hits, [](const hit& found) { return found.alignments.empty(); });

    const auto rank_of = [&](const hit& found) {
        const hsp& first = found.alignments.front();
        return limits.ranks_by_evalue() ? hit_rank{first.evalue, first.bits, found.number}
                                        : hit_rank{0, 1.0 * first.score, found.number};
    };
    std::ranges::sort(result.hits, &hit_rank::before, rank_of);
    const std::size_t count = count_within(result.hits, limits.max_hits, limits.keep_ties, rank_of);
    if (count < result.hits.size()) {
        result.first_cut = rank_of(result.hits[count]);
        result.hits.resize(count);
    }
}

}  // namespace swsearch
