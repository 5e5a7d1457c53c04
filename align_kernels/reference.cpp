#include "align_kernels/reference.hpp"

#include <algorithm>
#include <vector>

namespace swsearch {
namespace {

/// Gotoh's recurrence. Calls visit(i, j, H) for query row i and target column j, both from 1, column by column. No
/// alignment runs through a cell for which is_closed(i, j).
template <class predicate, class visitor>
void fill(const profile& query, std::string_view target, predicate is_closed, visitor visit) {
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
            if (is_closed(i, j)) {
                h[i] = e[i] = f = 0;
            }
            visit(i, j, h[i]);
        }
    }
}

/// The least k in [1, limit] such that a gap of k letters leads from before(k) to `score`, or 0. A gap's cells
/// score above 0, and closed ones do not.
template <class lookup>
std::size_t shortest_gap(gap_costs gaps, int score, std::size_t limit, lookup before) {
    for (std::size_t k = 1; k <= limit && before(k) > 0; ++k) {
        if (before(k) - gaps.open - static_cast<std::int64_t>(k) * gaps.extend == score) {
            return k;
        }
    }
    return 0;
}

template <class predicate>
scored_alignment best_open_alignment(const profile& query, std::string_view target, predicate is_closed) {
    std::vector<std::vector<int>> h(query.size() + 1, std::vector<int>(target.size() + 1));
    const gap_costs gaps = query.scheme().gaps;
    alignment result;
    fill(query, target, is_closed, [&](std::size_t i, std::size_t j, int score) {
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
    return {.score = h[result.query_end][result.target_end], .path = result};
}

constexpr auto none_closed = [](std::size_t, std::size_t) { return false; };

}  // namespace

int reference_score(const profile& query, std::string_view target) {
    int best = 0;
    fill(query, target, none_closed, [&](std::size_t, std::size_t, int score) { best = std::max(best, score); });
    return best;
}

alignment reference_alignment(const profile& query, std::string_view target) {
    return best_open_alignment(query, target, none_closed).path;
}

std::vector<scored_alignment> reference_alignments(const profile& query, std::string_view target, int least_score,
                                                   std::size_t most) {
    std::vector closed(target.size(), std::vector<char>(query.size()));
    std::vector<scored_alignment> found;
    while (found.size() < most) {
        const scored_alignment next =
            best_open_alignment(query, target, [&](std::size_t i, std::size_t j) { return closed[j - 1][i - 1] != 0; });
        if (next.score < least_score) {
            break;
        }
        found.push_back(next);
        for (std::size_t j = next.path.target_begin; j < next.path.target_end; ++j) {
            std::fill_n(&closed[j][next.path.query_begin], next.path.query_end - next.path.query_begin, 1);
        }
    }
    return found;
}

}  // namespace swsearch
