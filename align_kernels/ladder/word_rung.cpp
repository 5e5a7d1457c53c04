#include "align_kernels/ladder/word_rung.hpp"

#include <algorithm>
#include <tuple>

#include "align_kernels/ladder/tuning.hpp"
#include "align_kernels/scoring/words.hpp"

namespace swsearch {
namespace {

letter_range widened_within(letter_range range, std::size_t margin, std::size_t length) {
    return {static_cast<std::uint32_t>(range.begin - std::min<std::size_t>(range.begin, margin)),
            static_cast<std::uint32_t>(std::min(range.end + margin, length))};
}

/// If the two are of one pair and overlap, makes `window` cover both and returns true.
bool absorb(found_pair& window, const found_pair& other) {
    const auto meet = [](letter_range a, letter_range b) { return a.begin < b.end && b.begin < a.end; };
    const auto cover = [](letter_range a, letter_range b) {
        return letter_range{std::min(a.begin, b.begin), std::max(a.end, b.end)};
    };
    if (window.query != other.query || window.target != other.target || !meet(window.window, other.window) ||
        !meet(window.rows, other.rows)) {
        return false;
    }
    window.window = cover(window.window, other.window);
    window.rows = cover(window.rows, other.rows);
    return true;
}

double cells_of_request(const scan_request& request) {
    double rows = 0;
    double columns = 0;
    std::ranges::for_each(request.queries, [&](const profile& query) { rows += static_cast<double>(query.size()); });
    std::ranges::for_each(request.targets, [&](std::string_view one) { columns += static_cast<double>(one.size()); });
    return rows * columns;
}

}  // namespace

void widen_by_span(found_pair& window, const scan_request& request) {
    const profile& query = request.queries[window.query];
    const std::size_t length = request.targets[window.target].size();
    const auto highest = static_cast<std::size_t>(std::max(0, query.range().highest));
    window.window = widened_within(window.window, query.longest_span(), length);
    window.rows = widened_within(window.rows, length + length * highest / query.scheme().gaps.extend, query.size());
}

std::optional<std::vector<found_pair>> windows_around_words(const scan_request& request, double speed,
                                                            const std::stop_token& stop) {
    struct query_state {
        std::size_t latest = 0;  ///< of its windows, if it has any
        std::size_t targets = 0;
    };
    std::vector<query_state> states(request.queries.size());
    std::vector<found_pair> windows;
    double spare_cells = cells_of_request(request) / speed;
    const auto take = [&](const word_match& word) {
        found_pair around{{.query = word.query, .target = word.target, .score = 0},
                          {word.in_target, word.in_target + word.length},
                          {word.in_query, word.in_query + word.length}};
        widen_by_span(around, request);
        query_state& own = states[word.query];
        if (own.targets > 0 && absorb(windows[own.latest], around)) {
            return true;
        }
        own.targets += own.targets == 0 || windows[own.latest].target != word.target ? 1 : 0;
        own.latest = windows.size();
        windows.push_back(around);
        if (own.targets > tuning::targets_aligned_anyway) {
            const auto letters = static_cast<double>(std::min(around.window.size(), around.rows.size()));
            spare_cells -= tuning::cells_for_a_pair + tuning::cells_for_a_worded_letter * letters;
        }
        return spare_cells >= 0;
    };
    request.words->find(request.targets, take, stop);
    if (spare_cells < 0) {
        return std::nullopt;
    }

    // All windows of a pair are whole along one side.
    std::ranges::sort(windows, {}, [](const found_pair& one) {
        return std::tuple(one.query, one.target, one.window.begin, one.rows.begin);
    });
    std::vector<found_pair> joined;
    for (const found_pair& next : windows) {
        if (joined.empty() || !absorb(joined.back(), next)) {
            joined.push_back(next);
        }
    }
    for (found_pair& one : joined) {
        const profile& query = request.queries[one.query];
        const auto letters = static_cast<std::int64_t>(std::min(one.window.size(), one.rows.size()));
        one.score = static_cast<int>(std::min(query.perfect_score(), letters * query.range().highest));
    }
    std::erase_if(joined, [&](const found_pair& one) { return one.score < request.floors[one.query]; });
    return joined;
}

}  // namespace swsearch
