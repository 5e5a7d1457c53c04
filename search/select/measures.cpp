#include "search/select/measures.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <string>

#include "io/residues.hpp"

namespace swsearch {
namespace {

/// As the column pident has it.
double percent_identity(const hsp& aligned, const aligned_sequences& pair) {
    const search_method& method = pair.method;
    const std::string_view query = aligned.query.of(pair.batch.profile_of({pair.query, aligned.query_frame}).letters());
    const std::string target = pair.target.read(method.targets, aligned.target_frame, aligned.target);
    const auto plain = [nucleotides = method.mode == io::search_mode::blastn](char letter) {
        return nucleotides && io::upper(letter) == 'U' ? 'T' : io::upper(letter);
    };
    std::size_t in_query = 0;
    std::size_t in_target = 0;
    std::size_t identities = 0;
    std::size_t columns = 0;
    for (const auto [kind, length] : aligned.columns) {
        for (std::size_t step = 0; step < length && kind == alignment::pair; ++step) {
            identities += plain(query[in_query + step]) == plain(target[in_target + step]) ? 1 : 0;
        }
        in_query += kind == alignment::target_only ? 0 : length;
        in_target += kind == alignment::query_only ? 0 : length;
        columns += length;
    }
    return 100.0 * static_cast<double>(identities) / static_cast<double>(columns);
}

double percent_covered(const frame_set& frames, std::size_t length, int frame, letter_range range) {
    return 100.0 * static_cast<double>(frames.source(length, frame, range).size()) / static_cast<double>(length);
}

bool is_softly_masked(const hsp& aligned, const aligned_sequences& pair) {
    const auto is_lower_case = [](std::string_view letters) {
        return std::ranges::all_of(letters, [](char letter) { return letter >= 'a'; });
    };
    const search_method& method = pair.method;
    const letter_range in_query = method.queries.source(pair.query_letters.size(), aligned.query_frame, aligned.query);
    return is_lower_case(in_query.of(pair.query_letters)) ||
           is_lower_case(pair.target.stored(method.targets, aligned.target_frame, aligned.target));
}

struct query_claim {
    double score;
    letter_range range;  ///< in the query's own letters, whatever the strand or frame
};

/// It overlaps at least half of the other, and is no shorter unless its score makes up for that. A relative difference
/// in score counts three times as much as one in length.
bool covers(const query_claim& better, const query_claim& other) {
    const auto relative = [](double a, double b) { return a == b ? 0 : (a - b) / (a + b); };
    const auto length = static_cast<double>(other.range.size());
    const double overlap = static_cast<double>(std::min(better.range.end, other.range.end)) -
                           std::max(better.range.begin, other.range.begin);
    return 2 * overlap >= length &&
           3 * relative(better.score, other.score) + relative(static_cast<double>(better.range.size()), length) >= 0;
}

/// Filed by the powers of two of their lengths, and then by their starts.
class claim_index {
public:
    void add(const query_claim& claim) {
        by_size_[std::bit_width(claim.range.size())].emplace(claim.range.begin, claim);
    }

    [[nodiscard]] bool cover(const query_claim& other, std::size_t times) const {
        // What overlaps half of a range reaches its middle.
        const std::size_t middle = other.range.begin + other.range.size() / 2;
        for (const auto& [bits, claims] : by_size_) {
            for (auto next = claims.lower_bound(middle - std::min(middle, std::size_t{1} << bits));
                 next != claims.end() && next->first <= middle && times > 0; ++next) {
                times -= covers(next->second, other) ? 1 : 0;
            }
        }
        return times == 0;
    }

private:
    std::map<std::size_t, std::multimap<std::size_t, query_claim>> by_size_;
};

}  // namespace

double discount_of(const hsp& aligned, const aligned_sequences& pair) {
    const search_method& method = pair.method;
    const letter_range seen = method.with_flanks(pair.target.length, aligned.target_frame, aligned.target);
    alignment path{.query_begin = aligned.query.begin,
                   .query_end = aligned.query.end,
                   .target_begin = aligned.target.begin - seen.begin,
                   .target_end = aligned.target.end - seen.begin,
                   .columns = {}};
    for (const auto [kind, length] : aligned.columns) {
        path.columns.append(length, kind);
    }
    const profile& query = pair.batch.profile_of({pair.query, aligned.query_frame});
    const std::string letters = pair.target.read(method.targets, aligned.target_frame, seen);
    return aligned.score - method.composition.value().fair_score(query, letters, path, aligned.score, pair.own_odds);
}

bool has_wanted_shape(const hsp& aligned, const aligned_sequences& pair, const hit_limits& limits) {
    if (!limits.has_shape_limits()) {
        return true;
    }
    const search_method& method = pair.method;
    return percent_covered(method.queries, pair.query_letters.size(), aligned.query_frame, aligned.query) >=
               limits.min_query_cover &&
           percent_covered(method.targets, pair.target.length, aligned.target_frame, aligned.target) >=
               limits.min_target_cover &&
           (limits.soft_masking != true || !is_softly_masked(aligned, pair)) &&
           (limits.min_identity == 0 || percent_identity(aligned, pair) >= limits.min_identity);
}

std::vector<hsp*> covered_among(std::vector<hsp*> alignments, std::size_t limit, const search_method& method,
                                std::size_t query_length) {
    const auto score_of = [](const hsp* one) { return one->score - one->discount; };
    std::ranges::stable_sort(alignments, std::greater{}, score_of);
    claim_index kept;
    std::vector<hsp*> covered;
    for (hsp* one : alignments) {
        const query_claim next{.score = score_of(one),
                               .range = method.queries.source(query_length, one->query_frame, one->query)};
        if (kept.cover(next, limit)) {
            covered.push_back(one);
        } else {
            kept.add(next);
        }
    }
    return covered;
}

}  // namespace swsearch
