#include "align_kernels/traceback/alignment_rules.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "align_kernels/traceback/path_point.hpp"
#include "align_kernels/traceback/words.hpp"

namespace swsearch {
namespace {

/// How far an equally good alignment with a word may stray from one that has none.
constexpr std::size_t tie_distance = 32;

std::size_t back_by(std::size_t position, std::size_t distance) {
    return position - std::min(position, distance);
}

/// What the alignments so far hide, filed by the squares of the matrix that it meets.
class hidden_areas {
public:
    void add(cell_area cells) {
        const cell_area& kept = all_.emplace_back(std::move(cells));
        for_each_square(kept, [&](square where) { by_square_[where].push_back(&kept); });
    }

    /// All that meet those cells, and some others.
    [[nodiscard]] std::vector<const cell_area*> near(const cell_area& cells) const {
        std::vector<const cell_area*> found;
        for_each_square(cells, [&](square where) {
            if (const auto own = by_square_.find(where); own != by_square_.end()) {
                found.insert(found.end(), own->second.begin(), own->second.end());
            }
        });
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        return found;
    }

private:
    using square = std::pair<std::size_t, std::size_t>;
    static constexpr std::size_t side = 2048;

    static void for_each_square(const cell_area& cells, auto visit) {
        for (std::size_t first = cells.frame.target_begin, end = 0; first < cells.frame.target_end; first = end) {
            end = std::min(cells.frame.target_end, (first / side + 1) * side);
            const box some = cells.box_around(first, end);
            for (std::size_t row = some.query_begin / side; row * side < some.query_end; ++row) {
                visit(square(row, first / side));
            }
        }
    }

    std::deque<cell_area> all_;
    std::map<square, std::vector<const cell_area*>> by_square_;
};

/// An alignment near the given one that is as good, has a word, and has no break. It may stick out by `margin`.
std::optional<scored_alignment> equal_with_word(const profile& query, std::string_view target,
                                                const scored_alignment& found, std::size_t margin,
                                                const hidden_areas& hidden, const alignment_rules& rules) {
    const alignment& path = found.path;
    const box frame{.query_begin = back_by(path.query_begin, margin),
                    .query_end = std::min(query.size(), path.query_end + margin),
                    .target_begin = back_by(path.target_begin, margin),
                    .target_end = std::min(target.size(), path.target_end + margin)};
    const cell_area corridor = corridor_of(path, tie_distance, frame);
    std::optional<scored_alignment> other = best_with_word(query, target, rules.word, corridor, hidden.near(corridor));
    if (other && (other->score < found.score || has_break(query, target, other->path, rules.max_drop))) {
        other.reset();
    }
    return other;
}

}  // namespace

cell_area corridor_of(const alignment& path, std::size_t near, const box& frame) {
    cell_area corridor{.frame = frame};
    corridor.rows.reserve(frame.target_end - frame.target_begin);
    const auto in_frame = [&](std::size_t row) {
        return static_cast<std::uint32_t>(std::clamp(row, frame.query_begin, frame.query_end));
    };
    // `passed` query letters have been used once the next target letter has.
    const auto add_column = [&](std::size_t passed) {
        corridor.rows.push_back({in_frame(back_by(passed, near + 1)), in_frame(passed + near)});
    };
    for (std::size_t before = path.target_begin - frame.target_begin; before > 0; --before) {
        add_column(back_by(path.query_begin + 1, before));
    }
    std::size_t passed = path.query_begin;
    for (const char kind : path.columns) {
        passed += kind == alignment::target_only ? 0 : 1;
        if (kind == alignment::query_only) {
            corridor.rows.back().end = in_frame(passed + near);
        } else {
            add_column(passed);
        }
    }
    for (std::size_t after = path.target_end; after < frame.target_end; ++after) {
        add_column(++passed);
    }
    return corridor;
}

cell_area hidden_by(const alignment& path, const alignment_rules& rules) {
    const bool is_long =
        std::min(path.query_end - path.query_begin, path.target_end - path.target_begin) > rules.longest_boxed;
    const box own = rules.frame.hidden_of(box_of(path));
    return is_long ? corridor_of(path, rules.near, own) : cell_area{own};
}

int score_of(const profile& query, std::string_view target, const alignment& path) {
    path_point here{.in_query = path.query_begin, .in_target = path.target_begin};
    while (here.column < path.columns.size()) {
        here.advance(query, target, path);
    }
    return static_cast<int>(here.score);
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
    hidden_areas hidden;
    std::size_t uncut = 0;
    while (std::optional<scored_alignment> best = matrix.best()) {
        const bool is_cut = best->score > rules.max_drop && has_break(query, target, best->path, rules.max_drop);
        std::vector<scored_alignment> parts =
            is_cut ? parts_of(query, target, best->path, rules.max_drop) : std::vector<scored_alignment>();
        if (!is_cut) {
            parts.push_back(std::move(*best));
        }
        for (scored_alignment& part : parts) {
            bool counts = rules.word == 0 || has_word(query, target, part.path, rules.word);
            if (auto other = counts ? std::nullopt
                                    : equal_with_word(query, target, part, is_cut ? 0 : rules.word, hidden, rules)) {
                part = std::move(*other);
                counts = true;
            }
            cell_area cells = hidden_by(part.path, rules);
            matrix.close(cells);
            if (rules.word > 0) {
                hidden.add(std::move(cells));
            }
            if (counts && part.score >= rules.least_score) {
                taken.push_back(std::move(part));
                uncut += is_cut ? 0 : 1;
            }
        }
        if (uncut == rules.most) {
            break;
        }
    }
    return taken;
}

}  // namespace swsearch
