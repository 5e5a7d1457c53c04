#include "align_kernels/traceback/reference.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "align_kernels/scoring/framing.hpp"
#include "align_kernels/scoring/words.hpp"

namespace swsearch {
namespace {

/// Gotoh's recurrence. Calls visit(i, j, H) for query row i and target column j, both from 1, column by column. No
/// alignment runs through a cell for which is_closed(i, j), and no score rises above `cap`.
template <class predicate, class visitor>
void fill(const profile& query, std::string_view target, predicate is_closed, visitor visit, int cap = INT_MAX) {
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
            const int matched = std::min(cap, diagonal + (*rows[i])[code]);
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

/// A flag for each point (i, j), which lies after i query letters and j target letters. It is also that cell's.
using point_flags = std::vector<std::vector<char>>;

point_flags all_open(const profile& query, std::string_view target) {
    return {query.size() + 1, std::vector<char>(target.size() + 1, 1)};
}

/// The points that a path reaches from a word without a stretch below -max_drop.
point_flags reached_from_words(const profile& query, std::string_view target, const alignment_rules& rules) {
    const gap_costs gaps = query.scheme().gaps;
    const std::int64_t full = rules.max_drop + 1;
    std::vector h(query.size() + 1, std::vector<std::int64_t>(target.size() + 1));
    const base_table bases(query.scheme().matrix);
    std::vector run(query.size() + 1, std::vector<word_run>(target.size() + 1));
    for (std::size_t i = 1; i <= query.size(); ++i) {
        for (std::size_t j = 1; j <= target.size(); ++j) {
            run[i][j] = run[i - 1][j - 1];
            run[i][j].add(bases[query.letters()[i - 1]], bases[target[j - 1]]);
            for (std::size_t back = 0; back <= rules.word && run[i][j].length() >= rules.word; ++back) {
                h[i - back][j - back] = full;
            }
        }
    }
    point_flags reached(query.size() + 1, std::vector<char>(target.size() + 1));
    std::vector<std::int64_t> f(target.size() + 1);
    for (std::size_t i = 0; i <= query.size(); ++i) {
        std::int64_t e = 0;
        for (std::size_t j = 0; j <= target.size(); ++j) {
            if (i > 0 && j > 0 && h[i - 1][j - 1] > 0) {
                h[i][j] = std::clamp(h[i - 1][j - 1] + query.score(i - 1, target[j - 1]), h[i][j], full);
            }
            h[i][j] = std::max({h[i][j], e, f[j]});
            e = std::max(e - gaps.extend, h[i][j] - gaps.first());
            f[j] = std::max(f[j] - gaps.extend, h[i][j] - gaps.first());
            reached[i][j] = h[i][j] > 0 ? 1 : 0;
        }
    }
    return reached;
}

/// The cells that the limit on drops leaves open.
point_flags open_at_first(const profile& query, std::string_view target, const alignment_rules& rules) {
    point_flags open = all_open(query, target);
    if (rules.max_drop == alignment_rules::any_drop) {
        return open;
    }
    if (!rules.starts_from_words()) {
        const auto note = [&](std::size_t i, std::size_t j, int score) { open[i][j] = score > 0 ? 1 : 0; };
        fill(query, target, none_closed, note, rules.max_drop + 1);
        return open;
    }
    const std::string reversed_query(query.letters().rbegin(), query.letters().rend());
    const std::string reversed_target(target.rbegin(), target.rend());
    const point_flags after = reached_from_words(query, target, rules);
    const point_flags before = reached_from_words({query.scheme(), reversed_query}, reversed_target, rules);
    for (std::size_t i = 0; i <= query.size(); ++i) {
        for (std::size_t j = 0; j <= target.size(); ++j) {
            open[i][j] = std::max(after[i][j], before[query.size() - i][target.size() - j]);
        }
    }
    return open;
}

class whole_matrix final : public open_matrix {
public:
    whole_matrix(const profile& query, std::string_view target, const alignment_rules& rules)
        : query_(query), target_(target), least_(rules.least_score), open_(open_at_first(query, target, rules)) {}

    [[nodiscard]] std::optional<scored_alignment> best() override {
        const scored_alignment found =
            best_open_alignment(query_, target_, [this](std::size_t i, std::size_t j) { return open_[i][j] == 0; });
        return found.score >= least_ ? std::optional(found) : std::nullopt;
    }

    void close(const cell_area& cells) override {
        for (std::size_t j = cells.frame.target_begin; j < cells.frame.target_end; ++j) {
            const box column = cells.box_around(j, j + 1);
            for (std::size_t i = column.query_begin; i < column.query_end; ++i) {
                open_[i + 1][j + 1] = 0;
            }
        }
    }

private:
    const profile& query_;
    std::string_view target_;
    int least_;
    point_flags open_;
};

using wide_matrix = std::vector<std::vector<std::int64_t>>;
constexpr std::int64_t unreachable = INT64_MIN / 2;

/// Gotoh's recurrence without a floor of 0. Paths start at the corner, or anywhere along a side that need not be whole.
wide_matrix fill_whole(const profile& query, std::string_view target, fit_rule fit, const point_flags& open) {
    const gap_costs gaps = query.scheme().gaps;
    wide_matrix h(query.size() + 1, std::vector<std::int64_t>(target.size() + 1, unreachable));
    std::vector<std::int64_t> f(target.size() + 1, unreachable);
    for (std::size_t i = 0; i <= query.size(); ++i) {
        std::int64_t e = unreachable;
        for (std::size_t j = 0; j <= target.size(); ++j) {
            const bool may_start = (i == 0 || !fit.has_whole_query()) && (j == 0 || !fit.has_whole_target());
            const std::int64_t matched =
                i > 0 && j > 0 ? h[i - 1][j - 1] + query.score(i - 1, target[j - 1]) : unreachable;
            h[i][j] = may_start ? 0 : std::max({matched, e, f[j]});
            e = std::max(e - gaps.extend, h[i][j] - gaps.first());
            f[j] = std::max(f[j] - gaps.extend, h[i][j] - gaps.first());
            if (open[i][j] == 0) {
                h[i][j] = e = f[j] = unreachable;
            }
        }
    }
    return h;
}

/// The best alignment of whole sequences in the open cells, and its score.
std::pair<std::int64_t, alignment> best_fit(const profile& query, std::string_view target, fit_rule fit,
                                            const point_flags& open) {
    const wide_matrix h = fill_whole(query, target, fit, open);
    const gap_costs gaps = query.scheme().gaps;
    std::size_t i = fit.has_whole_query() ? query.size() : 0;
    std::size_t j = fit.has_whole_target() ? target.size() : 0;
    for (std::size_t row = i, first = j; row <= query.size(); ++row) {
        for (std::size_t column = first; column <= target.size(); ++column) {
            std::tie(i, j) = h[row][column] > h[i][j] ? std::pair(row, column) : std::pair(i, j);
        }
    }
    const std::int64_t score = h[i][j];
    alignment path{.query_end = i, .target_end = j, .columns = {}};
    const auto gap = [&](std::size_t limit, auto before) {
        for (std::size_t k = 1; k <= limit && before(k) != unreachable; ++k) {
            if (before(k) - gaps.open - static_cast<std::int64_t>(k) * gaps.extend == h[i][j]) {
                return k;
            }
        }
        return std::size_t{0};
    };
    while (score > unreachable / 2 && ((i > 0 && fit.has_whole_query()) || (j > 0 && fit.has_whole_target()))) {
        if (i > 0 && j > 0 && h[i][j] == h[i - 1][j - 1] + query.score(i - 1, target[j - 1])) {
            path.columns += alignment::pair;
            --i;
            --j;
        } else if (const std::size_t up = gap(i, [&](std::size_t k) { return h[i - k][j]; })) {
            path.columns.append(up, alignment::query_only);
            i -= up;
        } else {
            const std::size_t left = gap(j, [&](std::size_t k) { return h[i][j - k]; });
            path.columns.append(left, alignment::target_only);
            j -= left;
        }
    }
    std::ranges::reverse(path.columns);
    path.query_begin = i;
    path.target_begin = j;
    return {score, path};
}

std::vector<scored_alignment> whole_alignments(const profile& query, std::string_view target,
                                               const alignment_rules& rules) {
    const int edit = rules.fit.max_edits + 1;
    const scoring_scheme by_edits = edit_scheme(query.scheme(), edit, 1);
    const profile choosing = rules.fit.counts_edits() ? profile(by_edits, query.letters()) : query;
    point_flags open = all_open(query, target);
    std::vector<scored_alignment> taken;
    for (std::size_t count = 0; count < rules.most; ++count) {
        const auto [score, path] = best_fit(choosing, target, rules.fit, open);
        if (rules.fit.counts_edits() ? -score / edit > rules.fit.max_edits : score < rules.least_score) {
            break;
        }
        if (const int shown = score_of(query, target, path); rules.admits(shown)) {
            taken.push_back({shown, path});
        }
        // Here the matrix has a frame of one: row and column 0.
        const box hidden = alignment_frame{1, rules.fit.part}.hidden_of(
            box{path.query_begin, path.query_end + 2, path.target_begin, path.target_end + 2});
        for (std::size_t i = hidden.query_begin; i < hidden.query_end; ++i) {
            std::fill_n(&open[i][hidden.target_begin], hidden.target_end - hidden.target_begin, 0);
        }
    }
    return taken;
}

}  // namespace

std::int64_t reference_fit_score(const profile& query, std::string_view target, aligned_part part) {
    return best_fit(query, target, {.part = part}, all_open(query, target)).first;
}

int reference_score(const profile& query, std::string_view target) {
    int best = 0;
    fill(query, target, none_closed, [&](std::size_t, std::size_t, int score) { best = std::max(best, score); });
    return best;
}

alignment reference_alignment(const profile& query, std::string_view target) {
    return best_open_alignment(query, target, none_closed).path;
}

std::vector<scored_alignment> reference_alignments(const profile& query, std::string_view target,
                                                   const alignment_rules& rules) {
    if (!rules.fit.is_local()) {
        return whole_alignments(query, target, rules);
    }
    whole_matrix matrix(query, target, rules);
    return take_alignments(matrix, query, target, rules);
}

}  // namespace swsearch
