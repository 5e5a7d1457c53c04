#include "align_kernels/traceback/words.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "align_kernels/scoring/words.hpp"

namespace swsearch {
namespace {

/// Gotoh's recurrence in a corridor, twice: for all paths, and for those that have passed a word.
class word_corridor {
public:
    word_corridor(const profile& query, std::string_view target, std::size_t word, const cell_area& corridor,
                  std::span<const cell_area* const> hidden)
        : query_(query),
          target_(target),
          bases_(query.scheme().matrix),
          word_(word),
          first_(corridor.frame.target_begin),
          rows_(corridor.rows),
          columns_(rows_.size()) {
        for (std::size_t column = 0; column < rows_.size(); ++column) {
            columns_[column].resize(rows_[column].end - rows_[column].begin, {.is_open = true});
        }
        for (const cell_area* closed : hidden) {
            for (std::size_t j = std::max(closed->frame.target_begin, first_);
                 j < std::min(closed->frame.target_end, corridor.frame.target_end); ++j) {
                const box cells = closed->box_around(j, j + 1);
                const auto [begin, end] = rows_[j - first_];
                for (std::size_t i = std::max<std::size_t>(cells.query_begin, begin);
                     i < std::min<std::size_t>(cells.query_end, end); ++i) {
                    columns_[j - first_][i - begin].is_open = false;
                }
            }
        }
    }

    [[nodiscard]] std::optional<scored_alignment> best() && {
        scored_alignment found{.score = 0, .path = {}};
        for (std::size_t column = 0; column < rows_.size(); ++column) {
            const std::size_t j = first_ + column + 1;
            std::size_t i = rows_[column].begin;
            for (cell& here : columns_[column]) {
                compute(here, ++i, j);
                if (here.h[worded] > found.score) {
                    found = {.score = here.h[worded], .path = {.query_end = i, .target_end = j, .columns = {}}};
                }
            }
        }
        if (found.score == 0) {
            return std::nullopt;
        }
        trace(found.path);
        return found;
    }

private:
    enum layer : std::uint8_t { any, worded };
    static constexpr int no_path = INT_MIN / 2;

    struct cell {
        bool is_open = false;
        word_run run{};
        std::array<int, 2> h{0, no_path};
        std::array<int, 2> e{no_path, no_path};
        std::array<int, 2> f{no_path, no_path};
    };

    /// Rows and columns count from 1.
    [[nodiscard]] const cell& at(std::size_t i, std::size_t j) const {
        static constexpr cell outside;
        const std::size_t column = j - first_ - 1;
        if (column >= rows_.size() || i <= rows_[column].begin || i > rows_[column].end) {
            return outside;
        }
        return columns_[column][i - rows_[column].begin - 1];
    }

    /// The score of a path whose word ends at the cell.
    [[nodiscard]] int after_word(std::size_t i, std::size_t j) const {
        if (at(i, j).run.length() < word_) {
            return no_path;
        }
        int score = at(i - word_, j - word_).h[any];
        for (std::size_t back = 1; back <= word_; ++back) {
            score += query_.score(i - back, target_[j - back]);
        }
        return score;
    }

    void compute(cell& here, std::size_t i, std::size_t j) const {
        if (!here.is_open) {
            return;
        }
        const gap_costs gaps = query_.scheme().gaps;
        const cell& diagonal = at(i - 1, j - 1);
        const cell& left = at(i, j - 1);
        const cell& above = at(i - 1, j);
        here.run = diagonal.run;
        here.run.add(bases_[query_.letters()[i - 1]], bases_[target_[j - 1]]);
        here.h[worded] = after_word(i, j);
        for (const layer one : {any, worded}) {
            here.e[one] = std::max({no_path, left.e[one] - gaps.extend, left.h[one] - gaps.first()});
            here.f[one] = std::max({no_path, above.f[one] - gaps.extend, above.h[one] - gaps.first()});
            const int matched =
                diagonal.h[one] == no_path ? no_path : diagonal.h[one] + query_.score(i - 1, target_[j - 1]);
            here.h[one] = std::max({here.h[one], matched, here.e[one], here.f[one]});
        }
    }

    void trace(alignment& path) const {
        const gap_costs gaps = query_.scheme().gaps;
        std::size_t i = path.query_end;
        std::size_t j = path.target_end;
        const auto step = [&](char kind, std::size_t length) {
            path.columns.append(length, kind);
            i -= kind == alignment::target_only ? 0 : length;
            j -= kind == alignment::query_only ? 0 : length;
        };
        for (layer now = worded; now == worded || at(i, j).h[any] > 0;) {
            const int score = at(i, j).h[now];
            if (score == at(i - 1, j - 1).h[now] + query_.score(i - 1, target_[j - 1])) {
                step(alignment::pair, 1);
            } else if (now == worded && score == after_word(i, j)) {
                step(alignment::pair, word_);
                now = any;
            } else {
                const char kind = score == at(i, j).f[now] ? alignment::query_only : alignment::target_only;
                step(kind, 1);
                for (int before = score + gaps.first(); at(i, j).h[now] != before; before += gaps.extend) {
                    step(kind, 1);
                }
            }
        }
        std::ranges::reverse(path.columns);
        path.query_begin = i;
        path.target_begin = j;
    }

    const profile& query_;
    std::string_view target_;
    base_table bases_;
    std::size_t word_;
    std::size_t first_;  ///< of the corridor's target letters
    std::span<const cell_area::row_range> rows_;
    std::vector<std::vector<cell>> columns_;
};

}  // namespace

bool has_word(const profile& query, std::string_view target, const alignment& path, std::size_t word) {
    std::size_t i = path.query_begin;
    std::size_t j = path.target_begin;
    const base_table bases(query.scheme().matrix);
    word_run run;
    for (std::size_t column = 0; column < path.columns.size() && run.length() < word; ++column) {
        const char kind = path.columns[column];
        if (kind == alignment::pair) {
            run.add(bases[query.letters()[i]], bases[target[j]]);
        } else {
            run = {};
        }
        i += kind == alignment::target_only ? 0 : 1;
        j += kind == alignment::query_only ? 0 : 1;
    }
    return run.length() >= word;
}

std::optional<scored_alignment> best_with_word(const profile& query, std::string_view target, std::size_t word,
                                               const cell_area& corridor, std::span<const cell_area* const> hidden) {
    return word_corridor(query, target, word, corridor, hidden).best();
}

}  // namespace swsearch
