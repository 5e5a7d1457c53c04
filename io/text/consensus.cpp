#include "io/text/consensus.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "io/residues.hpp"

namespace swsearch::io {

std::string consensus_of(std::span<const std::string_view> rows, std::string_view marks) {
    struct column_tally {
        std::array<std::uint32_t, 26> letters{};
        std::size_t filled = 0;
        std::size_t asked = 0;
    };
    const std::size_t width = rows.front().size();
    std::vector<column_tally> columns(width);
    for (const std::string_view row : rows) {
        const std::size_t first = std::min(width, row.find_first_not_of("-."));
        const std::size_t end = std::max(first, row.find_last_not_of("-.") + 1);
        // A fragment says nothing about the columns beyond its ends.
        const bool is_fragment = 2 * (end - first) < width;
        for (std::size_t column = is_fragment ? first : 0; column < (is_fragment ? end : width); ++column) {
            ++columns[column].asked;
            if (is_residue(row[column])) {
                ++columns[column].filled;
                ++columns[column].letters[(row[column] == '*' ? 'X' : upper(row[column])) - 'A'];
            }
        }
    }
    std::string consensus(width, '-');
    for (std::size_t column = 0; column < width; ++column) {
        const column_tally& own = columns[column];
        if (own.filled > 0 &&
            (marks.empty() ? 2 * own.filled >= own.asked : marks[column] != '.' && marks[column] != '-')) {
            const auto commonest =
                static_cast<char>('A' + (std::ranges::max_element(own.letters) - own.letters.begin()));
            consensus[column] = is_residue(rows.front()[column]) ? rows.front()[column] : commonest;
        }
    }
    return consensus;
}

}  // namespace swsearch::io
