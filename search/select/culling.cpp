#include "search/select/culling.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <utility>

namespace swsearch {
namespace {

struct query_claim {
    double score;
    letter_range range;

    [[nodiscard]] double density() const { return score / static_cast<double>(range.size()); }
    [[nodiscard]] bool holds(const query_claim& other) const {
        return range.begin <= other.range.begin && other.range.end <= range.end;
    }
    /// At each end, and with the same density.
    [[nodiscard]] query_claim widened(std::uint32_t letters) const {
        const letter_range wider{.begin = range.begin - std::min(range.begin, letters), .end = range.end + letters};
        return {.score = density() * static_cast<double>(wider.size()), .range = wider};
    }
};

/// Filed by the powers of two of their lengths, and then by their starts.
class claim_index {
public:
    void add(const query_claim& claim) {
        by_size_[std::bit_width(claim.range.size())].emplace(claim.range.begin, claim);
    }

    /// Whether covers(claim, other) holds for so many of the claims. It must not for one that misses the other's
    /// middle.
    [[nodiscard]] bool cover(const query_claim& other, const auto& covers, std::size_t times = 1) const {
        const std::size_t middle = other.range.begin + other.range.size() / 2;
        for (const auto& [bits, claims] : by_size_) {
            for (auto next = claims.lower_bound(middle - std::min(middle, std::size_t{1} << bits));
                 next != claims.end() && next->first <= middle && times > 0; ++next) {
                times -= std::invoke(covers, next->second, other) ? 1 : 0;
            }
        }
        return times == 0;
    }

private:
    std::map<std::size_t, std::multimap<std::size_t, query_claim>> by_size_;
};

/// It overlaps at least half of the other, and is no shorter unless its score makes up for that. A relative difference
/// in score counts three times as much as one in length.
bool culls(const query_claim& better, const query_claim& other) {
    const auto relative = [](double a, double b) { return a == b ? 0 : (a - b) / (a + b); };
    const auto length = static_cast<double>(other.range.size());
    const double overlap = static_cast<double>(std::min(better.range.end, other.range.end)) -
                           std::max(better.range.begin, other.range.begin);
    return 2 * overlap >= length &&
           3 * relative(better.score, other.score) + relative(static_cast<double>(better.range.size()), length) >= 0;
}

}  // namespace

std::vector<hsp*> covered_among(std::vector<hsp*> alignments, const hit_limits& limits, const search_method& method,
                                std::size_t query_length) {
    constexpr double usual_share = 0.1;
    const bool is_culling = limits.culling_limit > 0;
    const double overhang = is_culling ? 0 : limits.best_hit_overhang.value_or(usual_share);
    const auto is_better_hit = [edge = limits.best_hit_edge.value_or(usual_share)](const query_claim& better,
                                                                                   const query_claim& other) {
        return better.holds(other) && (1 - edge) * better.density() > other.density();
    };
    const auto claim_of = [&](const hsp* one) {
        return query_claim{.score = one->score - one->discount,
                           .range = method.queries.source(query_length, one->query_frame, one->query)};
    };
    std::ranges::stable_sort(alignments, {}, [&](const hsp* one) {
        const query_claim claim = claim_of(one);
        return is_culling ? std::pair(-claim.score, 0.0) : std::pair(one->evalue, -claim.density());
    });
    claim_index kept;
    std::vector<hsp*> covered;
    for (hsp* one : alignments) {
        const query_claim next = claim_of(one);
        if (is_culling ? kept.cover(next, culls, limits.culling_limit) : kept.cover(next, is_better_hit)) {
            covered.push_back(one);
        } else {
            const auto reach = static_cast<std::uint32_t>(overhang * static_cast<double>(next.range.size()));
            kept.add(reach == 0 ? next : next.widened(reach));
        }
    }
    return covered;
}

void keep_best_of_pair(std::vector<hsp>& alignments, const search_method& method, std::size_t query_length) {
    constexpr std::uint32_t margin = 3;
    // The two strands of blastn compete, and the frames of blastx do not.
    const bool translates = method.queries.translates();
    std::map<int, claim_index> by_frame;
    std::vector<hsp> best;
    for (hsp& one : alignments) {
        claim_index& kept = by_frame[translates ? one.query_frame : 0];
        const query_claim next{
            .score = 0,
            .range = translates ? one.query : method.queries.source(query_length, one.query_frame, one.query)};
        if (!kept.cover(next, &query_claim::holds)) {
            kept.add(next.widened(margin));
            best.push_back(std::move(one));
        }
    }
    alignments = std::move(best);
}

}  // namespace swsearch
