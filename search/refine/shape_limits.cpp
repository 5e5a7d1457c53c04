#include "search/refine/shape_limits.hpp"

#include <vector>

#include "search/refine/hit_rows.hpp"

namespace swsearch {
namespace {

/// Ambiguity codes and masked letters do not count.
bool has_identical_run(const io::hit_row& row, int length) {
    int run = 0;
    for (std::size_t column = 0; column < row.length() && run < length; ++column) {
        const bool is_base = std::string_view("ACGTU").find(row.query.aligned[column]) != std::string_view::npos;
        run = is_base && row.identical(column) && row.positive[column] == '+' ? run + 1 : 0;
    }
    return run >= length;
}

}  // namespace

void apply_shape_limits(query_result& result, const search_plan& plan) {
    const hit_limits& limits = plan.settings.limits;
    if (!limits.has_shape_limits()) {
        return;
    }
    const auto is_below = [](std::size_t part, std::size_t whole, double percent) {
        return 100.0 * static_cast<double>(part) / static_cast<double>(whole) < percent;
    };
    for (hit& found : result.hits) {
        std::erase_if(found.alignments, [&](const hsp& aligned) {
            const io::hit_row row = full_row(plan, result, found, aligned);
            return is_below(io::hit_counts(row).identities, row.length(), limits.min_identity) ||
                   is_below(row.query.span(), row.query.length, limits.min_query_cover) ||
                   is_below(row.target.span(), row.target.length, limits.min_target_cover) ||
                   !has_identical_run(row, limits.min_identical_run);
        });
    }
    std::erase_if(result.hits, [](const hit& found) { return found.alignments.empty(); });
}

}  // namespace swsearch
