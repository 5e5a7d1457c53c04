#include "align_kernels/reference.hpp"

#include <algorithm>
#include <vector>

namespace swsearch {
namespace {

/// Gotoh's recurrence. Calls visit(i, j, H) for query row i and target column j, both from 1, column by column.
template <class visitor>
void fill(const profile& query, std::string_view target, visitor visit) {
    const gap_costs gaps = query.scheme().gaps;
    std::vector<int> h(query.size() + 1);
    std::vector<int> e(query.size() + 1);
    std::vector<const score_row*> rows(query.size() + 1);
    for (std::size_t i = 1; i <= query.size(); ++i) {
        rows[i] = &query.row(i - 1);
    }
    for (std::size_t j = 1; j <= target.size(); ++j) {
        const int code = query.scheme().matrix.code(target[j - 1]);
        int diagonal = 0;
        int f = 0;
        for (std::size_t i = 1; i <= query.size(); ++i) {
            const int matched = diagonal + (*rows[i])[code];
            diagonal = h[i];
            h[i] = std::max({0, matched, e[i], f});
            e[i] = std::max(e[i] - gaps.extend, h[i] - gaps.first());
            f = std::max(f - gaps.extend, h[i] - gaps.first());
            visit(i, j, h[i]);
        }
    }
}

/// The least k in [1, limit] such that a gap of k letters leads from before(k) to `score`, or 0.
template <class lookup>
std::size_t shortest_gap(gap_costs gaps, int score, std::size_t limit, lookup before) {
    for (std::size_t k = 1; k <= limit; ++k) {
        if (before(k) - gaps.open - static_cast<std::int64_t>(k) * gaps.extend == score) {
            return k;
        }
    }
    return 0;
}

}  // namespace

int reference_score(const profile& query, std::string_view target) {
    int best = 0;
    fill(query, target, [&](std::size_t, std::size_t, int score) { best = std::max(best, score); });
    return best;
}

alignment reference_alignment(const profile& query, std::string_view target) {
    std::vector<std::vector<int>> h(query.size() + 1, std::vector<int>(target.size() + 1));
    const gap_costs gaps = query.scheme().gaps;
    alignment result;
    fill(query, target, [&](std::size_t i, std::size_t j, int score) {
        h[i][j] = score;
        if (score > h[result.query_end][result.target_end]) {
            result.query_end = i;
            result.target_end = j;
        }
    });

    std::size_t i = result.query_end;
    std::size_t j = result.target_end;
    while (h[i][j] > 0) {
        if (h[i][j] == h[i - 1][j - 1] + query.score(i - 1, target[j - 1])) {
            result.columns += alignment::pair;
            --i;
            --j;
        } else if (const auto up = shortest_gap(gaps, h[i][j], i, [&](auto k) { return h[i - k][j]; })) {
            result.columns.append(up, alignment::query_only);
            i -= up;
        } else {
            const auto left = shortest_gap(gaps, h[i][j], j, [&](auto k) { return h[i][j - k]; });
            result.columns.append(left, alignment::target_only);
            j -= left;
        }
    }
    std::ranges::reverse(result.columns);
    result.query_begin = i;
    result.target_begin = j;
    return result;
}

}  // namespace swsearch
