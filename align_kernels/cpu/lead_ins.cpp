#include "align_kernels/cpu/lead_ins.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "align_kernels/cpu/striped_query.hpp"

namespace swsearch::cpu {
namespace {

using wall_cell = std::int16_t;

/// How many of the last letters no path crosses backwards without that loss, or all. `backwards` has the query's rows
/// from last to first.
std::size_t wall_in(const striped_query<wall_cell>& backwards, std::string_view before, std::int64_t loss) {
    constexpr std::size_t letters_between_looks = 64;
    const std::size_t rows = backwards.column_cells();
    // Paths start at the end with twice the loss. Those that start on the way stay below the floor.
    aligned_vector<wall_cell> state(2 * rows);
    backwards.fill_rows(state.data(), 0, backwards.source().size(), static_cast<wall_cell>(2 * loss));
    for (std::size_t crossed = 0; crossed + letters_between_looks < before.size();) {
        const auto next = before.rbegin() + static_cast<std::ptrdiff_t>(crossed);
        backwards.run(std::string(next, next + letters_between_looks), state.data(), 0, state.data() + rows, INT16_MAX);
        crossed += letters_between_looks;
        if (std::ranges::max(std::span(state).first(rows)) <= loss) {
            return crossed;
        }
    }
    return before.size();
}

}  // namespace

std::vector<std::span<lead_in>> lead_ins_by_query(std::span<lead_in> leads, std::size_t least_span) {
    std::vector<std::span<lead_in>> lists;
    while (!leads.empty()) {
        const profile* query = leads.front().query;
        const auto others = std::ranges::find_if(leads, [query](const lead_in& one) { return one.query != query; });
        if (query->longest_span(leads.front().floor) >= least_span) {
            lists.emplace_back(leads.begin(), others);
        }
        leads = {others, leads.end()};
    }
    return lists;
}

void shorten_lead_ins(std::span<lead_in> leads, const simd_kernels& simd) {
    const profile& query = *leads.front().query;
    // At either end a path may be inside a gap, which the sweep would charge for opening again.
    const std::int64_t loss = std::int64_t{leads.front().floor} + 2 * std::int64_t{query.scheme().gaps.open};
    if (3 * loss >= exact_below<wall_cell>(query.range())) {
        return;
    }
    const std::string letters(query.letters().rbegin(), query.letters().rend());
    std::vector<score_row> own_rows;
    for (std::size_t row = query.has_own_rows() ? query.size() : 0; row-- > 0;) {
        own_rows.push_back(query.row(row));
    }
    const striped_query<wall_cell> backwards({query.scheme(), letters, own_rows}, simd);
    for (lead_in& lead : leads) {
        std::string_view dropped = lead.letters;
        dropped.remove_suffix(wall_in(backwards, dropped, loss));
        dropped.remove_suffix(wall_in(backwards, dropped, loss));
        lead.letters.remove_prefix(dropped.size());
    }
}

std::size_t usual_wall(const profile& query, std::string_view target, int loss, const simd_kernels& simd) {
    constexpr std::size_t rows = 2048;
    constexpr std::size_t columns = 8192;
    std::array<std::size_t, 3> walls{};
    for (std::size_t index = 0; index < walls.size(); ++index) {
        // Rows in their own order meet letters that are read backwards, so even relatives are unrelated here.
        const striped_query<wall_cell> some(query.slice(query.size() * (index + 1) / 4, rows), simd);
        walls[index] = wall_in(some, target.substr(target.size() * index / 4, columns), loss);
    }
    std::ranges::sort(walls);
    return divide_up(walls[1], 64) * 64;
}

}  // namespace swsearch::cpu
