#include "align_kernels/ladder/pass.hpp"

#include <numeric>

namespace swsearch {

pair_grid pair_grid::whole(const pass_input& input) {
    pair_grid grid{.queries = std::vector<std::uint32_t>(input.queries.size()),
                   .pieces = std::vector<std::uint32_t>(input.pieces.size())};
    std::iota(grid.queries.begin(), grid.queries.end(), 0U);
    std::iota(grid.pieces.begin(), grid.pieces.end(), 0U);
    return grid;
}

std::uint64_t pair_grid::cells(const pass_input& input) const {
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
    for (const std::uint32_t query : queries) {
        rows += input.queries[query].size();
    }
    for (const std::uint32_t piece : pieces) {
        columns += input.pieces[piece].size();
    }
    return rows * columns;
}

}  // namespace swsearch
