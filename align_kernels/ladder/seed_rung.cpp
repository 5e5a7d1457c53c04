#include "align_kernels/ladder/seed_rung.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "align_kernels/ladder/surroundings.hpp"
#include "align_kernels/ladder/tuning.hpp"

namespace swsearch {
namespace {

static_assert(tuning::least_seeded >= seed_search::lead + seed_search::granule);

/// Sequences end to end, after a lead that is borrowed from the first.
class joined_side {
public:
    explicit joined_side(std::span<const std::string_view> sequences) {
        std::size_t total = 0;
        for (const std::string_view one : sequences) {
            total += one.size();
        }
        const std::size_t lead =
            seed_search::lead + divide_up(total, seed_search::granule) * seed_search::granule - total;
        letters_.assign(sequences.front().rend() - static_cast<std::ptrdiff_t>(lead), sequences.front().rend());
        for (const std::string_view one : sequences) {
            starts_.push_back(letters_.size());
            letters_ += one;
        }
        starts_.push_back(letters_.size());
    }

    [[nodiscard]] std::string_view letters() const { return letters_; }

    /// Calls take(sequence, range) for each sequence that has some of those letters.
    void for_each_in(std::size_t begin, std::size_t end, auto take) const {
        for (auto next = std::upper_bound(starts_.begin() + 1, starts_.end(), begin);
             next != starts_.end() && next[-1] < end; ++next) {
            take(static_cast<std::uint32_t>(next - starts_.begin() - 1),
                 letter_range{static_cast<std::uint32_t>(std::max(begin, next[-1]) - next[-1]),
                              static_cast<std::uint32_t>(std::min(end, *next) - next[-1])});
        }
    }

private:
    std::string letters_;
    std::vector<std::size_t> starts_;  ///< of each sequence, and then the end
};

/// Whether chance would reach the floor all over the matrix, going by the middle one of three samples.
bool is_common(const scan_request& request, int floor, const back_end& kernels) {
    const profile& query = request.queries.front();
    const std::string_view target = request.targets.front();
    std::array<int, 3> scores{};
    for (std::size_t index = 0; index < scores.size(); ++index) {
        // Read backwards, even relatives and repeats are unrelated.
        const std::string_view some = target.substr(target.size() * index / 4, tuning::longest_sampled);
        scores[index] = kernels.score_sample(query.slice(query.size() * index / 4, tuning::longest_sampled),
                                             std::string(some.rbegin(), some.rend()));
    }
    std::ranges::sort(scores);
    return floor <= scores[1];
}

/// Sorts the seeds by pair, and makes one of those that start in the same square.
void thin_out(std::vector<found_pair>& seeds) {
    const auto square_of = [](const found_pair& one) {
        return std::tuple(one.query, one.target, one.window.begin / tuning::seed_square,
                          one.rows.begin / tuning::seed_square);
    };
    std::ranges::sort(seeds, {}, square_of);
    std::vector<found_pair> kept;
    for (const found_pair& next : seeds) {
        if (kept.empty() || square_of(kept.back()) != square_of(next)) {
            kept.push_back(next);
        }
        kept.back().window = kept.back().window.with(next.window);
        kept.back().rows = kept.back().rows.with(next.rows);
    }
    seeds = std::move(kept);
}

std::optional<std::vector<found_pair>> seeds_of(const scan_request& request, back_end& kernels,
                                                const std::stop_token& stop) {
    const int floor = seed_floor(request.floors.front());
    if (is_common(request, floor, kernels)) {
        return std::nullopt;
    }
    std::vector<std::string_view> letters(request.queries.size());
    std::ranges::transform(request.queries, letters.begin(), &profile::letters);
    const joined_side queries(letters);
    const joined_side targets(request.targets);
    // Lanes share out the columns, so those are the longer side.
    const bool is_swapped = queries.letters().size() > targets.letters().size();
    const scoring_scheme& own = request.scheme();
    const scoring_scheme scheme{is_swapped ? own.matrix.transposed() : own.matrix, own.gaps};
    const std::optional<std::vector<box>> boxes =
        kernels.find_seeds({.rows = profile(scheme, (is_swapped ? targets : queries).letters()),
                            .columns = (is_swapped ? queries : targets).letters(),
                            .floor = floor},
                           stop);
    if (!boxes) {
        return std::nullopt;
    }
    std::vector<found_pair> seeds;
    for (box one : *boxes) {
        one = is_swapped ? box{one.target_begin, one.target_end, one.query_begin, one.query_end} : one;
        queries.for_each_in(one.query_begin, one.query_end, [&](std::uint32_t query, letter_range rows) {
            targets.for_each_in(one.target_begin, one.target_end, [&](std::uint32_t target, letter_range window) {
                seeds.push_back({{.query = query, .target = target, .score = seed_score}, window, rows});
            });
        });
    }
    thin_out(seeds);
    return seeds;
}

/// Each pair's best alignment, as a window.
std::vector<found_pair> best_windows(std::span<const found_pair> seeds, const scan_request& request,
                                     const back_end& kernels, const std::stop_token& stop) {
    std::vector<found_pair> windows;
    while (!seeds.empty()) {
        const scored_pair pair = seeds.front();
        std::vector<box> own;
        for (; !seeds.empty() && pair == seeds.front(); seeds = seeds.subspan(1)) {
            const found_pair& seed = seeds.front();
            own.push_back({seed.rows.begin, seed.rows.end, seed.window.begin, seed.window.end});
        }
        const profile& query = request.queries[pair.query];
        for (const auto& [score, path] :
             kernels.align_best(query, request.targets[pair.target], own, request.floors[pair.query], stop)) {
            // Of windows that tie, the one that starts first must hold the alignment that ends first.
            const std::size_t begin = path.target_end - std::min(path.target_end, query.longest_span());
            windows.push_back(
                {{.query = pair.query, .target = pair.target, .score = score},
                 {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(path.target_end)},
                 {static_cast<std::uint32_t>(path.query_begin), static_cast<std::uint32_t>(path.query_end)}});
        }
    }
    return windows;
}

}  // namespace

std::vector<request_part> set_long_pairs_apart(const scan_request& request) {
    const auto is_long = [](const profile& query) {
        return query.size() >= tuning::least_seeded && !query.has_own_rows();
    };
    if (request.words != nullptr || (!request.takes_seeds && request.wanted == scan_request::everything) ||
        std::ranges::none_of(request.queries, is_long)) {
        return {};
    }
    std::vector<std::uint32_t> long_targets;
    std::vector<std::uint32_t> short_targets;
    std::size_t letters = 0;
    std::size_t longest = 0;
    for (std::uint32_t target = 0; target < request.targets.size(); ++target) {
        const std::size_t length = request.targets[target].size();
        (length >= tuning::least_seeded ? long_targets : short_targets).push_back(target);
        letters += length;
        longest = std::max(longest, length);
    }
    std::map<int, std::vector<std::uint32_t>> by_floor;
    std::vector<std::uint32_t> long_queries;
    std::vector<std::uint32_t> short_queries;
    for (std::uint32_t index = 0; index < request.queries.size(); ++index) {
        const profile& query = request.queries[index];
        const bool suits =
            is_long(query) && !long_targets.empty() && std::max(query.size(), longest) >= tuning::long_sequence &&
            (query.size() >= tuning::long_sequence || letters < tuning::busy_spans * query.longest_span());
        (suits ? long_queries : short_queries).push_back(index);
        if (suits) {
            by_floor[request.floors[index]].push_back(index);
        }
    }
    std::vector<request_part> parts;
    for (auto& [floor, queries] : by_floor) {
        parts.emplace_back(request, std::move(queries), long_targets).is_long = true;
    }
    if (!long_queries.empty() && !short_targets.empty()) {
        parts.emplace_back(request, long_queries, std::move(short_targets));
    }
    if (!long_queries.empty() && !short_queries.empty()) {
        std::vector<std::uint32_t> all(request.targets.size());
        std::iota(all.begin(), all.end(), 0U);
        parts.emplace_back(request, std::move(short_queries), std::move(all));
    }
    return parts;
}

bool serve_by_seeds(const scan_request& request, back_end& kernels, std::vector<found_pair>& found,
                    const std::stop_token& stop) {
    const std::optional<std::vector<found_pair>> seeds = seeds_of(request, kernels, stop);
    if (!seeds) {
        return false;
    }
    std::vector<found_pair> windows;
    if (request.takes_seeds) {
        windows = *seeds;
        for (found_pair& window : windows) {
            // Once for the paths through the seed, and once for those that keep their cells open under the cap.
            widen_by_span(window, request);
            widen_by_span(window, request);
            window.has_seeds = true;
        }
        windows = joined_surroundings(std::move(windows), request);
        windows.insert(windows.end(), seeds->begin(), seeds->end());
    } else {
        try {
            windows = best_windows(*seeds, request, kernels, stop);
        } catch (const std::length_error&) {
            return false;
        }
    }
    found.insert(found.end(), windows.begin(), windows.end());
    return true;
}

}  // namespace swsearch
