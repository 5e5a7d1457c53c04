#include "align_kernels/traceback/alignment_rules.hpp"

#include <algorithm>
#include <utility>

#include "align_kernels/traceback/words.hpp"

namespace swsearch {
namespace {

/// How far an equally good alignment with a word may stray from one that has none.
constexpr std::size_t tie_distance = 32;

/// A place between two columns of an alignment, and the score up to there.
struct path_point {
    std::size_t column = 0;
    std::size_t in_query;
    std::size_t in_target;
    std::int64_t score = 0;

    void advance(const profile& query, std::string_view target, const alignment& path) {
        const char kind = path.columns[column];
        const gap_costs gaps = query.scheme().gaps;
        if (kind == alignment::pair) {
            score += query.score(in_query, target[in_target]);
        } else {
            score -= column > 0 && path.columns[column - 1] == kind ? gaps.extend : gaps.first();
        }
        in_query += kind == alignment::target_only ? 0 : 1;
        in_target += kind == alignment::query_only ? 0 : 1;
        ++column;
    }
};

std::size_t back_by(std::size_t position, std::size_t distance) {
    return position - std::min(position, distance);
}

/// An alignment near the given one that is as good, has a word, and has no break. It may stick out by `margin`.
std::optional<scored_alignment> equal_with_word(const profile& query, std::string_view target,
                                                const scored_alignment& found, std::size_t margin,
                                                std::span<const box> hidden, const alignment_rules& rules) {
    const alignment& path = found.path;
    const box frame{.query_begin = back_by(path.query_begin, margin),
                    .query_end = std::min(query.size(), path.query_end + margin),
                    .target_begin = back_by(path.target_begin, margin),
                    .target_end = std::min(target.size(), path.target_end + margin)};
    std::optional<scored_alignment> other =
        best_with_word(query, target, rules.word, corridor_of(path, tie_distance, frame), hidden);
    if (other && (other->score < found.score || has_break(query, target, other->path, rules.max_drop))) {
        other.reset();
    }
    return other;
}

}  // namespace

std::vector<box> corridor_of(const alignment& path, std::size_t near, const box& frame) {
    std::vector<box> columns;
    columns.reserve(frame.target_end - frame.target_begin);
    // `passed` query letters have been used once the next target letter has.
    const auto add_column = [&](std::size_t passed) {
        const std::size_t column = frame.target_begin + columns.size();
        columns.push_back({.query_begin = std::clamp(back_by(passed, near + 1), frame.query_begin, frame.query_end),
                           .query_end = std::min(passed + near, frame.query_end),
                           .target_begin = column,
                           .target_end = column + 1});
    };
    for (std::size_t before = path.target_begin - frame.target_begin; before > 0; --before) {
        add_column(back_by(path.query_begin + 1, before));
    }
    std::size_t passed = path.query_begin;
    for (const char kind : path.columns) {
        passed += kind == alignment::target_only ? 0 : 1;
        if (kind == alignment::query_only) {
            columns.back().query_end = std::min(passed + near, frame.query_end);
        } else {
            add_column(passed);
        }
    }
    for (std::size_t after = path.target_end; after < frame.target_end; ++after) {
        add_column(++passed);
    }
    return columns;
}

std::vector<box> hidden_by(const alignment& path, const alignment_rules& rules) {
    const bool is_long =
        std::min(path.query_end - path.query_begin, path.target_end - path.target_begin) > rules.longest_boxed;
    return is_long ? corridor_of(path, rules.near, box_of(path)) : std::vector{box_of(path)};
}

bool has_break(const profile& query, std::string_view target, const alignment& path, int max_drop) {
    std::int64_t peak = 0;
    for (path_point here{.in_query = path.query_begin, .in_target = path.target_begin};
         here.column < path.columns.size();) {
        here.advance(query, target, path);
        peak = std::max(peak, here.score);
        if (peak - here.score > max_drop) {
            return true;
        }
    }
    return false;
}

std::vector<scored_alignment> parts_of(const profile& query, std::string_view target, const alignment& path,
                                       int max_drop) {
    std::vector<scored_alignment> parts;
    path_point start{.in_query = path.query_begin, .in_target = path.target_begin};
    while (start.column < path.columns.size()) {
        path_point here = start;
        path_point peak = start;
        do {
            here.advance(query, target, path);
            peak = here.score > peak.score ? here : peak;
        } while (here.column < path.columns.size() && here.score > start.score && peak.score - here.score <= max_drop);
        if (peak.score - start.score > max_drop) {
            parts.push_back({.score = static_cast<int>(peak.score - start.score),
                             .path = {.query_begin = start.in_query,
                                      .query_end = peak.in_query,
                                      .target_begin = start.in_target,
                                      .target_end = peak.in_target,
                                      .columns = path.columns.substr(start.column, peak.column - start.column)}});
        }
        // The loop ended at the lowest point since the peak, so no part that starts earlier reaches past it.
        start = here;
    }
    return parts;
}

std::vector<scored_alignment> take_alignments(open_matrix& matrix, const profile& query, std::string_view target,
                                              const alignment_rules& rules) {
    std::vector<scored_alignment> taken;
    std::vector<box> hidden;
    std::size_t uncut = 0;
    while (std::optional<scored_alignment> best = matrix.best()) {
        const bool is_cut = best->score > rules.max_drop && has_break(query, target, best->path, rules.max_drop);
        std::vector<scored_alignment> parts =
            is_cut ? parts_of(query, target, best->path, rules.max_drop) : std::vector{std::move(*best)};
        const std::size_t hidden_before = hidden.size();
        for (scored_alignment& part : parts) {
            bool counts = rules.word == 0 || has_word(query, target, part.path, rules.word);
            if (auto other = counts ? std::nullopt
                                    : equal_with_word(query, target, part, is_cut ? 0 : rules.word, hidden, rules)) {
                part = std::move(*other);
                counts = true;
            }
            const std::vector<box> cells = hidden_by(part.path, rules);
            hidden.insert(hidden.end(), cells.begin(), cells.end());
            if (counts && part.score >= rules.least_score) {
                taken.push_back(std::move(part));
                uncut += is_cut ? 0 : 1;
            }
        }
        if (uncut == rules.most) {
            break;
        }
        matrix.close(std::span(hidden).subspan(hidden_before));
    }
    return taken;
}

}  // namespace swsearch
