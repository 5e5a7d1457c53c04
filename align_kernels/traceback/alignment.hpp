#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch {

/// Positions from 0, the end exclusive.
struct letter_range {
    std::uint32_t begin;
    std::uint32_t end;

    [[nodiscard]] std::string_view of(std::string_view letters) const { return letters.substr(begin, end - begin); }
    [[nodiscard]] std::size_t size() const { return end - begin; }
    /// The least range that holds both.
    [[nodiscard]] letter_range with(letter_range other) const {
        return {.begin = std::min(begin, other.begin), .end = std::max(end, other.end)};
    }
    bool operator==(const letter_range&) const = default;
};

/// Among equally good alignments every back end picks the same:
///  - it ends at the earliest target position, and there at the earliest query position;
///  - read backwards from there, each step is a pair if that is optimal, else the shortest optimal run of query
///    letters against a gap, else the shortest optimal run of target letters against a gap;
///  - it starts as soon as the whole score is accounted for.
struct alignment {
    static constexpr char pair = 'M';
    static constexpr char query_only = 'I';
    static constexpr char target_only = 'D';

    /// Positions count from 0, and ends are exclusive.
    std::size_t query_begin = 0;
    std::size_t query_end = 0;
    std::size_t target_begin = 0;
    std::size_t target_end = 0;
    std::string columns;  ///< one of the three letters above for each column

    bool operator==(const alignment&) const = default;
};

struct scored_alignment {
    int score;
    alignment path;

    bool operator==(const scored_alignment&) const = default;
};

/// A rectangle of cells: a query range × a target range.
struct box {
    std::size_t query_begin;
    std::size_t query_end;
    std::size_t target_begin;
    std::size_t target_end;
};

/// All cells of a box, or a corridor within it.
struct cell_area {
    struct row_range {
        std::uint32_t begin;
        std::uint32_t end;
    };

    box frame;
    /// For each target letter of a corridor, its query letters. Neither end ever falls.
    std::vector<row_range> rows{};

    /// The least box that holds the cells of some of its target letters.
    [[nodiscard]] box box_around(std::size_t target_begin, std::size_t target_end) const {
        return {.query_begin = rows.empty() ? frame.query_begin : rows[target_begin - frame.target_begin].begin,
                .query_end = rows.empty() ? frame.query_end : rows[target_end - 1 - frame.target_begin].end,
                .target_begin = target_begin,
                .target_end = target_end};
    }
};

[[nodiscard]] inline box box_of(const alignment& path) {
    return {path.query_begin, path.query_end, path.target_begin, path.target_end};
}

}  // namespace swsearch
