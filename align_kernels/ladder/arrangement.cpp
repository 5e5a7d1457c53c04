#include "align_kernels/ladder/arrangement.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "align_kernels/ladder/tuning.hpp"

namespace swsearch {
namespace {

struct lengths {
    std::size_t count = 0;
    std::size_t total = 0;
    std::size_t longest = 0;

    template <class sequence>
    explicit lengths(std::span<const sequence> all) : count(all.size()) {
        for (const sequence& one : all) {
            total += one.size();
            longest = std::max(longest, one.size());
        }
    }

    /// The share of the lanes' time that would be work. Each sequence wastes about half a step.
    [[nodiscard]] double lane_use(std::size_t lanes) const {
        return static_cast<double>(total) / static_cast<double>(std::max(longest * lanes, total + 4 * count));
    }
};

bool is_better_swapped(const scan_request& request, const lengths& targets, piece_shape shape) {
    const lengths queries(request.queries);
    const scoring_scheme& scheme = request.scheme();
    const auto perfect = targets.longest * static_cast<std::size_t>(std::max(0, scheme.matrix.highest()));
    if (std::ranges::any_of(request.queries, &profile::has_own_rows) || perfect > INT32_MAX) {
        return false;
    }
    const std::size_t span = targets.longest + perfect / scheme.gaps.extend;
    return (queries.longest >= tuning::long_sequence && queries.longest >= 16 * span) ||
           (targets.longest <= shape.length && queries.lane_use(shape.group) > 1.5 * targets.lane_use(shape.group));
}

template <class value>
std::vector<value> some_of(std::span<const value> all, const std::vector<std::uint32_t>& indices) {
    std::vector<value> some;
    some.reserve(indices.size());
    std::ranges::transform(indices, std::back_inserter(some), [&](std::uint32_t index) { return all[index]; });
    return some;
}

std::vector<profile> profiles_of(std::span<const std::string_view> sequences, const scoring_scheme& scheme) {
    std::vector<profile> profiles;
    profiles.reserve(sequences.size());
    for (const std::string_view letters : sequences) {
        profiles.emplace_back(scheme, letters);
    }
    return profiles;
}

std::vector<std::string_view> letters_of(std::span<const profile> profiles) {
    std::vector<std::string_view> letters(profiles.size());
    std::ranges::transform(profiles, letters.begin(), &profile::letters);
    return letters;
}

score_range range_of(std::span<const profile> queries) {
    return std::accumulate(queries.begin(), queries.end(), queries.front().range(),
                           [](score_range so_far, const profile& query) { return so_far.with(query.range()); });
}

bool is_same_pair(const scored_pair& one, const scored_pair& other) {
    return one.query == other.query && one.target == other.target;
}

}  // namespace

std::vector<arrangement> arrangement::of(const scan_request& request, piece_shape shape) {
    std::vector<arrangement> all;
    const lengths targets(request.targets);
    if (is_better_swapped(request, targets, shape)) {
        const scoring_scheme& scheme = request.scheme();
        all.push_back({request,
                       std::make_unique<const scoring_scheme>(scoring_scheme{scheme.matrix.transposed(), scheme.gaps}),
                       shape});
        return all;
    }
    const auto piece_for = [&](std::uint32_t query) {
        const std::size_t length = shape.length_for(request.queries[query].longest_span());
        return targets.longest < tuning::long_sequence ? 0 : std::min(length, targets.longest);
    };
    std::vector<std::uint32_t> left(request.queries.size());
    std::iota(left.begin(), left.end(), 0U);
    while (!left.empty()) {
        const std::size_t most = 4 * piece_for(std::ranges::min(left, {}, piece_for));
        const auto members = std::ranges::stable_partition(left, [&](auto query) { return piece_for(query) > most; });
        all.push_back({request, std::vector(members.begin(), members.end()), shape});
        left.erase(members.begin(), members.end());
    }
    return all;
}

arrangement::arrangement(const scan_request& request, std::vector<std::uint32_t> members, piece_shape shape)
    : request_(request),
      members_(std::move(members)),
      queries_(some_of(request.queries, members_)),
      floors_(some_of(request.floors, members_)),
      range_(range_of(queries_)),
      pieces_(queries_, request.targets, shape) {}

arrangement::arrangement(const scan_request& request, std::unique_ptr<const scoring_scheme> transposed,
                         piece_shape shape)
    : request_(request),
      transposed_(std::move(transposed)),
      swapped_targets_(letters_of(request.queries)),
      queries_(profiles_of(request.targets, *transposed_)),
      floors_(queries_.size(), std::ranges::min(request.floors)),
      range_(range_of(queries_)),
      pieces_(queries_, swapped_targets_, shape) {}

/// Takes all that is known to be high in the pieces that are cut, and gives it in terms of targets, in order.
std::vector<high_stretch> arrangement::stretches_of_targets(pass_result& found, const rung& bound) const {
    std::vector<high_stretch> stretches = std::exchange(found.located, {});
    for (std::vector<scored_pair>* pairs : {&found.unsure, &found.settled}) {
        const auto cut = std::ranges::partition(*pairs, [&](scored_pair pair) { return !pieces_.is_cut(pair.target); });
        for (const scored_pair pair : cut) {
            stretches.push_back({pair, {0, static_cast<std::uint32_t>(pieces_.letters()[pair.target].size())}});
        }
        pairs->erase(cut.begin(), cut.end());
    }
    for (high_stretch& one : stretches) {
        const std::size_t first = pieces_.window(one.target).begin;
        const bool may_have_overflowed = one.score >= bound.exact_below - bound.slack;
        const std::size_t end = first + one.letters.end + (may_have_overflowed ? span_of(one.query) : 0);
        one.letters = {static_cast<std::uint32_t>(first + one.letters.begin),
                       static_cast<std::uint32_t>(std::min(end, pieces_.target_length(one.target)))};
        one.target = pieces_.target(one.target);
    }
    std::ranges::sort(stretches, {},
                      [](const high_stretch& one) { return std::tuple(one.query, one.target, one.letters.begin); });
    return stretches;
}

/// Moves the start of each stretch back, so that it holds every alignment that ends in it.
void arrangement::add_lead_ins(std::span<high_stretch> stretches, const back_end& kernels) const {
    std::vector<lead_in> leads;
    leads.reserve(stretches.size());
    std::size_t high_until = 0;
    for (const high_stretch& one : stretches) {
        high_until = leads.empty() || !is_same_pair(one, stretches[leads.size() - 1]) ? 0 : high_until;
        const std::size_t end = one.letters.begin;
        const std::size_t length = std::min(span_of(one.query), end - std::min(end, high_until));
        leads.push_back({&queries_[one.query], floors_[one.query], target(one.target).substr(end - length, length)});
        high_until = std::max<std::size_t>(high_until, one.letters.end);
    }
    std::vector<lead_in> shortened = leads;
    // Where only the best pieces are scored again, most of that work would be wasted.
    if (wants_everything()) {
        kernels.shorten(shortened);
    }
    for (std::size_t index = 0; index < stretches.size(); ++index) {
        high_stretch& one = stretches[index];
        const std::size_t needed = shortened[index].letters.size();
        const std::size_t back = needed < leads[index].letters.size() ? needed : span_of(one.query);
        one.letters.begin -= static_cast<std::uint32_t>(std::min<std::size_t>(one.letters.begin, back));
        // An alignment that starts earlier than the stretch before would have to cross that one's lead-in.
        if (index > 0 && is_same_pair(one, stretches[index - 1])) {
            one.letters.begin = std::max(one.letters.begin, stretches[index - 1].letters.begin);
        }
    }
}

void arrangement::cut_around(pass_result& found, const rung& bound, const back_end& kernels) {
    if (found.located.empty()) {
        return;
    }
    const std::size_t longest = std::ranges::max(pieces_.letters(), {}, &std::string_view::size).size();
    std::vector<high_stretch> stretches = stretches_of_targets(found, bound);
    add_lead_ins(stretches, kernels);
    for (auto next = stretches.begin(); next != stretches.end();) {
        high_stretch joined = *next;
        const auto joins = [&](const high_stretch& other) {
            return is_same_pair(other, joined) && other.letters.begin < joined.letters.end &&
                   other.letters.begin <= joined.letters.begin + longest;
        };
        for (; next != stretches.end() && joins(*next); ++next) {
            joined.score = std::max(joined.score, next->score);
            joined.letters.end = std::max(joined.letters.end, next->letters.end);
        }
        found.unsure.push_back(
            {.query = joined.query, .target = pieces_.add(joined.target, joined.letters), .score = joined.score});
    }
}

void arrangement::report(std::span<const scored_pair> pairs, std::vector<found_pair>& found) const {
    if (transposed_) {
        report_swapped(pairs, found);
        return;
    }
    found.reserve(found.size() + pairs.size());
    for (const auto [query, piece, score] : pairs) {
        found.push_back({{.query = members_[query], .target = pieces_.target(piece), .score = score},
                         pieces_.window(piece),
                         {.begin = 0, .end = static_cast<std::uint32_t>(queries_[query].size())}});
    }
}

/// Which of a query's pieces that tie holds the chosen alignment is not known here, so the rows cover them all.
void arrangement::report_swapped(std::span<const scored_pair> pairs, std::vector<found_pair>& found) const {
    std::vector<found_pair> cut;
    for (const auto [target, piece, score] : pairs) {
        const found_pair pair{{.query = pieces_.target(piece), .target = target, .score = score},
                              {.begin = 0, .end = static_cast<std::uint32_t>(queries_[target].size())},
                              pieces_.window(piece)};
        if (score >= request_.floors[pair.query]) {
            (wants_everything() || pair.rows.size() == request_.queries[pair.query].size() ? found : cut)
                .push_back(pair);
        }
    }
    std::ranges::sort(cut, {}, [](const found_pair& pair) {
        return std::tuple(pair.query, pair.target, -pair.score, pair.rows.begin);
    });
    for (const found_pair& pair : cut) {
        if (&pair == cut.data() || found.back().query != pair.query || found.back().target != pair.target) {
            found.push_back(pair);
        } else if (found.back().score == pair.score) {
            found.back().rows.end = std::max(found.back().rows.end, pair.rows.end);
        }
    }
}

}  // namespace swsearch
