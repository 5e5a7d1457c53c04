#include "align_kernels/ladder/surroundings.hpp"

#include <algorithm>
#include <tuple>

namespace swsearch {
namespace {

letter_range widened_within(letter_range range, std::size_t margin, std::size_t length) {
    return {static_cast<std::uint32_t>(range.begin - std::min<std::size_t>(range.begin, margin)),
            static_cast<std::uint32_t>(std::min(range.end + margin, length))};
}

}  // namespace

void widen_by_span(found_pair& window, const scan_request& request) {
    const profile& query = request.queries[window.query];
    const std::size_t length = request.targets[window.target].size();
    const auto highest = static_cast<std::size_t>(std::max(0, query.range().highest));
    window.window = widened_within(window.window, query.longest_span(), length);
    window.rows = widened_within(window.rows, length + length * highest / query.scheme().gaps.extend, query.size());
}

bool absorb(found_pair& window, const found_pair& other) {
    const auto meet = [](letter_range a, letter_range b) { return a.begin < b.end && b.begin < a.end; };
    if (window.query != other.query || window.target != other.target || !meet(window.window, other.window) ||
        !meet(window.rows, other.rows)) {
        return false;
    }
    window.window = window.window.with(other.window);
    window.rows = window.rows.with(other.rows);
    return true;
}

std::vector<found_pair> joined_surroundings(std::vector<found_pair> windows, const scan_request& request) {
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
    return joined;
}

}  // namespace swsearch
