// Take some disjoint runs of the query's rows. An alignment *spoils* a run if it has a gap in it, leaves out a row of
// it, or pairs one with a letter that scores at least `loss` below the row's best. Each spoilt run costs it at least
// `loss` of the perfect score. So if there are more runs than it can pay for, one is intact, and intact runs are found
// with a shift and two masks for each letter.
#include "align_kernels/cpu/earliest_end.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace swsearch::cpu {
namespace {

constexpr std::size_t word_rows = 64;
constexpr std::size_t most_rows = 4 * word_rows;
/// Shorter runs are intact nearly anywhere.
constexpr std::size_t shortest_run = 6;

/// Returns where the first intact run among a word's rows ends, or the target's length.
std::size_t first_intact(const profile& rows, std::span<const int> gains, int loss, std::size_t run,
                         std::string_view target) {
    const substitution_matrix& matrix = rows.scheme().matrix;
    std::array<std::uint64_t, substitution_matrix::max_letters> fits{};
    std::uint64_t starts = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        starts |= (row % run == 0 ? 1ULL : 0) << row;
        const score_row& scores = rows.row(row);
        for (int code = 0; code < matrix.letters(); ++code) {
            fits[code] |= (scores[code] > gains[row] - loss ? 1ULL : 0) << row;
        }
    }
    const std::uint64_t ends = starts << (run - 1);
    std::size_t column = 0;
    for (std::uint64_t intact = 0; column < target.size() && (intact & ends) == 0; ++column) {
        intact = (intact << 1U | starts) & fits[matrix.code(target[column])];
    }
    return column;
}

}  // namespace

std::size_t earliest_end(const profile& query, std::string_view target, int score) {
    const std::size_t rows = std::min(query.size(), most_rows);
    std::array<int, most_rows> gains{};
    int loss = query.scheme().gaps.first();
    for (std::size_t row = 0; row < rows; ++row) {
        gains[row] = query.gain(row);
        loss = std::min(loss, gains[row]);
    }
    if (loss == 0 || score > query.perfect_score()) {
        return 0;
    }
    const std::size_t runs = (query.perfect_score() - score) / loss + 1;
    // A run lies within one word.
    const auto runs_of = [rows](std::size_t length) {
        return rows / word_rows * (word_rows / length) + rows % word_rows / length;
    };
    std::size_t run = std::min<std::size_t>(rows, 16);
    while (run >= shortest_run && runs_of(run) < runs) {
        --run;
    }
    if (run < shortest_run) {
        return 0;
    }
    for (std::size_t first = 0, left = runs; left > 0; first += word_rows) {
        const std::size_t here = std::min(left, std::min(word_rows, rows - first) / run);
        target = target.substr(
            0, first_intact(query.slice(first, here * run), std::span(gains).subspan(first), loss, run, target));
        left -= here;
    }
    return target.size();
}

}  // namespace swsearch::cpu
