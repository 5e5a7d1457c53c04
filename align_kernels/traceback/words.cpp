#include "align_kernels/traceback/words.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <string>
#include <utility>

#include "align_kernels/scoring/matrices.hpp"

namespace swsearch {
namespace {

/// The bases that a letter stands for, as bits. None if it is masked.
unsigned unmasked_bases(const substitution_matrix& matrix, char letter) {
    return matrix.masks_lower_case() && letter >= 'a' ? 0 : bases_of(letter);
}

/// Words that follow each other on one diagonal.
struct word_match {
    std::size_t in_query;
    std::size_t in_target;
    std::size_t length;
};

/// Calls visit(key) for each run of bases that the letters can be, if at most one is ambiguous. A key has two bits for
/// each base.
void for_each_key(const substitution_matrix& matrix, std::string_view letters, auto visit) {
    std::uint32_t key = 0;
    unsigned choices = 1;
    unsigned shift = 0;
    for (std::size_t at = 0; at < letters.size(); ++at) {
        const unsigned bases = unmasked_bases(matrix, letters[at]);
        if (std::has_single_bit(bases)) {
            key |= static_cast<std::uint32_t>(std::countr_zero(bases)) << 2 * at;
        } else if (bases == 0 || std::exchange(choices, bases) != 1) {
            return;
        } else {
            shift = 2 * at;
        }
    }
    for (; choices != 0; choices &= choices - 1) {
        visit(key | static_cast<std::uint32_t>(std::countr_zero(choices)) << shift);
    }
}

/// Where each run of a few bases starts in the query.
class key_index {
public:
    key_index(const profile& query, std::size_t length)
        : latest_(std::size_t{1} << 2 * length, none), earlier_(query.size()) {
        std::uint32_t key = 0;
        std::size_t run = 0;
        for (std::uint32_t at = 0; at < query.size(); ++at) {
            const unsigned bases = unmasked_bases(query.scheme().matrix, query.letters()[at]);
            key = key >> 2U | (static_cast<std::uint32_t>(std::countr_zero(bases)) & 3U) << 2 * (length - 1);
            run = std::has_single_bit(bases) ? run + 1 : 0;
            if (run >= length) {
                earlier_[at + 1 - length] = std::exchange(latest_[key], at + 1 - length);
            }
        }
    }

    void for_each_start(std::uint32_t key, auto visit) const {
        for (std::uint32_t start = latest_[key]; start != none; start = earlier_[start]) {
            visit(start);
        }
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;
    std::vector<std::uint32_t> latest_;
    std::vector<std::uint32_t> earlier_;
};

/// Every word holds a short key that starts at a multiple of `step` in the target, so only those are looked up.
std::vector<word_match> find_words(const profile& query, std::string_view target, std::size_t word) {
    const substitution_matrix& matrix = query.scheme().matrix;
    const std::size_t key_length = std::min<std::size_t>({word, 12, 1 + (std::bit_width(query.size()) + 1) / 2});
    const std::size_t step = word - key_length + 1;
    std::vector<word_match> words;
    // Takes the words on that diagonal which start after the key before this one.
    const auto look_around = [&](std::size_t i, std::size_t j) {
        const std::size_t before = std::min({step - 1, i, j});
        const std::size_t length = before + std::min({word, query.size() - i, target.size() - j});
        word_run run;
        bool follows_word = false;
        for (std::size_t seen = 1; seen <= length && run.length() + (length - seen) + 1 >= word; ++seen) {
            run.add(matrix, query.letters()[i - before + seen - 1], target[j - before + seen - 1]);
            if (run.length() >= word && follows_word) {
                ++words.back().length;
            } else if (run.length() >= word) {
                words.push_back({i - before + seen - word, j - before + seen - word, word});
            }
            follows_word = run.length() >= word;
        }
    };
    const key_index index(query, key_length);
    for (std::size_t j = 0; j + key_length <= target.size(); j += step) {
        for_each_key(matrix, target.substr(j, key_length),
                     [&](std::uint32_t key) { index.for_each_start(key, [&](std::size_t i) { look_around(i, j); }); });
    }
    return words;
}

/// Gotoh's recurrence, in which paths start only at words and end once they have dropped too far. A value is how much
/// further a path may drop, plus 1. Point (i, j) lies after i letters of the query and j of the target.
class word_flood {
public:
    /// `backwards` reads both sequences from their ends.
    word_flood(const profile& query, std::string_view target, int max_drop, bool backwards)
        : query_(query), target_(target), full_(max_drop + 1), backwards_(backwards), rows_(query.size() + 1) {}

    void run(std::vector<word_match> words, const std::function<void(const box&)>& take,
             const std::stop_token& stop) && {
        for (word_match& one : backwards_ ? std::span(words) : std::span<word_match>()) {
            one.in_query = query_.size() - one.in_query - one.length;
            one.in_target = target_.size() - one.in_target - one.length;
        }
        std::ranges::sort(words, std::greater{}, &word_match::in_target);
        std::vector<word_match> passing;
        for (std::size_t j = 0; j <= target_.size() && !stop.stop_requested(); ++j) {
            if (alive_.empty() && passing.empty()) {
                if (words.empty()) {
                    return;
                }
                j = words.back().in_target;
            }
            for (; !words.empty() && words.back().in_target == j; words.pop_back()) {
                passing.push_back(words.back());
            }
            next_column(j, passing);
            std::erase_if(passing, [j](const word_match& one) { return one.in_target + one.length == j; });
            report(j, take);
        }
    }

private:
    struct row_state {
        int h = 0;
        int e = 0;
        bool is_in_word = false;
    };
    /// Points of one column, the end exclusive.
    using row_span = std::pair<std::size_t, std::size_t>;

    void next_column(std::size_t j, std::span<const word_match> passing) {
        std::swap(due_, alive_);
        alive_.clear();
        for (row_span& span : due_) {
            ++span.second;
        }
        for (const word_match& one : passing) {
            const std::size_t i = one.in_query + (j - one.in_target);
            rows_[i].is_in_word = true;
            due_.emplace_back(i, i + 1);
        }
        std::ranges::sort(due_);

        const gap_costs gaps = query_.scheme().gaps;
        const std::size_t code =
            j == 0 ? 0 : query_.scheme().matrix.code(target_[backwards_ ? target_.size() - j : j - 1]);
        std::size_t i = 0;
        int diagonal = 0;
        int f = 0;
        for (const auto& [begin, end] : due_) {
            // The rows that are skipped had no path, so `diagonal` is 0 there.
            for (i = std::max(i, begin); i < rows_.size() && (i < end || f > 0); ++i) {
                row_state& row = rows_[i];
                const std::int64_t matched =
                    diagonal == 0 ? 0
                                  : std::int64_t{diagonal} + query_.row(backwards_ ? query_.size() - i : i - 1)[code];
                diagonal = row.h;
                row.e = std::max({0, row.e - gaps.extend, row.h - gaps.first()});
                row.h = std::exchange(row.is_in_word, false)
                            ? full_
                            : std::max({static_cast<int>(std::min<std::int64_t>(matched, full_)), row.e, f});
                f = std::max({0, f - gaps.extend, row.h - gaps.first()});
                if (row.h > 0) {
                    if (alive_.empty() || alive_.back().second != i) {
                        alive_.emplace_back(i, i);
                    }
                    ++alive_.back().second;
                }
            }
        }
    }

    /// A cell is the point after its two letters.
    void report(std::size_t j, const std::function<void(const box&)>& take) const {
        const std::size_t column = backwards_ ? target_.size() - j : j;
        for (auto [begin, end] : alive_) {
            if (backwards_) {
                std::tie(begin, end) = row_span(rows_.size() - end, rows_.size() - begin);
            }
            if (column > 0 && end > 1) {
                take({.query_begin = std::max<std::size_t>(begin, 1) - 1,
                      .query_end = end - 1,
                      .target_begin = column - 1,
                      .target_end = column});
            }
        }
    }

    const profile& query_;
    std::string_view target_;
    int full_;
    bool backwards_;
    std::vector<row_state> rows_;
    std::vector<row_span> alive_;  ///< in the latest column
    std::vector<row_span> due_;
};

/// Gotoh's recurrence in a corridor, twice: for all paths, and for those that have passed a word.
class word_corridor {
public:
    word_corridor(const profile& query, std::string_view target, std::size_t word, std::span<const box> corridor,
                  std::span<const box> hidden)
        : query_(query), target_(target), word_(word), corridor_(corridor), columns_(corridor.size()) {
        for (std::size_t column = 0; column < corridor.size(); ++column) {
            columns_[column].resize(corridor[column].query_end - corridor[column].query_begin, {.is_open = true});
        }
        const std::size_t first = corridor.front().target_begin;
        for (const box& closed : hidden) {
            for (std::size_t j = std::max(closed.target_begin, first);
                 j < std::min(closed.target_end, corridor.back().target_end); ++j) {
                const box& rows = corridor[j - first];
                for (std::size_t i = std::max(closed.query_begin, rows.query_begin);
                     i < std::min(closed.query_end, rows.query_end); ++i) {
                    columns_[j - first][i - rows.query_begin].is_open = false;
                }
            }
        }
    }

    [[nodiscard]] std::optional<scored_alignment> best() && {
        scored_alignment found{.score = 0, .path = {}};
        for (std::size_t column = 0; column < corridor_.size(); ++column) {
            const std::size_t j = corridor_[column].target_end;
            std::size_t i = corridor_[column].query_begin;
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
        const std::size_t column = j - corridor_.front().target_end;
        if (column >= corridor_.size() || i <= corridor_[column].query_begin || i > corridor_[column].query_end) {
            return outside;
        }
        return columns_[column][i - corridor_[column].query_begin - 1];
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
        here.run.add(query_.scheme().matrix, query_.letters()[i - 1], target_[j - 1]);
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
    std::size_t word_;
    std::span<const box> corridor_;
    std::vector<std::vector<cell>> columns_;
};

}  // namespace

void word_run::add(const substitution_matrix& matrix, char query, char target) {
    const unsigned base = unmasked_bases(matrix, query);
    const unsigned other = unmasked_bases(matrix, target);
    if (!std::has_single_bit(base) || (base & other) == 0) {
        length_ = identical_ = 0;
    } else if (base == other) {
        ++length_;
        ++identical_;
    } else {
        length_ = std::exchange(identical_, 0) + 1;
    }
}

bool has_word(const profile& query, std::string_view target, const alignment& path, std::size_t word) {
    std::size_t i = path.query_begin;
    std::size_t j = path.target_begin;
    word_run run;
    for (std::size_t column = 0; column < path.columns.size() && run.length() < word; ++column) {
        const char kind = path.columns[column];
        if (kind == alignment::pair) {
            run.add(query.scheme().matrix, query.letters()[i], target[j]);
        } else {
            run = {};
        }
        i += kind == alignment::target_only ? 0 : 1;
        j += kind == alignment::query_only ? 0 : 1;
    }
    return run.length() >= word;
}

void find_reach_of_words(const profile& query, std::string_view target, std::size_t word, int max_drop,
                         const std::function<void(const box&)>& take, const std::stop_token& stop) {
    if (const std::vector<word_match> words = find_words(query, target, word); !words.empty()) {
        word_flood(query, target, max_drop, false).run(words, take, stop);
        word_flood(query, target, max_drop, true).run(words, take, stop);
    }
}

std::optional<scored_alignment> best_with_word(const profile& query, std::string_view target, std::size_t word,
                                               std::span<const box> corridor, std::span<const box> hidden) {
    return word_corridor(query, target, word, corridor, hidden).best();
}

}  // namespace swsearch
