#include "align_kernels/cpu/job_plan.hpp"

#include <algorithm>
#include <cmath>

#include "align_kernels/cpu/tuning.hpp"

namespace swsearch::cpu {
namespace {

struct query_group {
    std::span<const encoded_query> queries;
    std::size_t rows;
};

std::vector<query_group> group(std::span<const encoded_query> queries) {
    std::vector<query_group> groups;
    while (!queries.empty()) {
        std::size_t count = 1;
        std::size_t rows = queries.front().codes.size();
        while (count < queries.size() && rows + queries[count].codes.size() <= tuning::group_rows) {
            rows += queries[count++].codes.size();
        }
        groups.push_back({.queries = queries.first(count), .rows = rows});
        queries = queries.subspan(count);
    }
    return groups;
}

}  // namespace

job_plan::job_plan(std::span<const pair_grid> grids, std::span<const encoded_query> queries, const pass_input& input,
                   machine shape)
    : shape_(shape) {
    for (const pair_grid& grid : grids) {
        thread_share_ += static_cast<double>(grid.cells(input)) / shape.threads;
    }
    for (const pair_grid& grid : grids) {
        add(grid, queries, input.pieces);
    }
    // Costs within a factor of two keep their order, which leaves the pairs of a query together.
    std::ranges::stable_sort(jobs_, std::greater{}, [](const job& next) { return std::ilogb(next.cost); });
}

void job_plan::add(const pair_grid& grid, std::span<const encoded_query> queries,
                   std::span<const std::string_view> pieces) {
    auto& chosen = query_lists_.emplace_back();
    for (const std::uint32_t query : grid.queries) {
        chosen.push_back(queries[query]);
    }
    const std::vector<query_group> groups = group(chosen);
    const auto lanes = static_cast<double>(shape_.lanes);
    // The cells that one step of a bundle takes with the largest group, counting idle lanes.
    const double step_cells =
        static_cast<double>(std::ranges::max(groups, {}, &query_group::rows).rows * shape_.step_columns) * lanes;

    std::vector<track_item> items;
    double steps = 0;
    for (const std::uint32_t piece : grid.pieces) {
        const auto length = static_cast<std::uint32_t>(divide_up(pieces[piece].size(), shape_.step_columns));
        items.push_back({.length = length, .index = piece});
        steps += length;
    }

    // A piece goes alone if a bundle as long as it would be mostly idle, or would outlast the other threads.
    std::vector<std::uint32_t> alone;
    std::ranges::make_heap(items, {}, &track_item::length);
    while (!items.empty()) {
        const double longest = items.front().length;
        if (shape_.lanes != 0 && longest * lanes <= tuning::striped_slowdown * steps &&
            (shape_.threads == 1 || longest * step_cells <= thread_share_)) {
            break;
        }
        alone.push_back(items.front().index);
        steps -= longest;
        std::ranges::pop_heap(items, {}, &track_item::length);
        items.pop_back();
    }
    for (const encoded_query& query : chosen) {
        for (const std::uint32_t piece : alone) {
            const auto cells = static_cast<double>(query.codes.size() * pieces[piece].size());
            jobs_.push_back(
                {.cost = tuning::striped_slowdown * cells, .queries = {&query, 1}, .targets = nullptr, .piece = piece});
        }
    }
    if (items.empty()) {
        return;
    }

    const double job_cells = shape_.threads == 1
                                 ? tuning::longest_job_cells
                                 : std::min(tuning::longest_job_cells, thread_share_ / tuning::jobs_per_thread);
    const auto count = static_cast<std::size_t>(std::ceil(steps / lanes * step_cells / job_cells));
    for (bundle& packed : lay_in_tracks(std::move(items), {.tracks = shape_.lanes, .bundles = count})) {
        const bundle& targets = bundles_.emplace_back(std::move(packed));
        for (const auto [members, rows] : groups) {
            const double cells = static_cast<double>(rows * targets.length * shape_.step_columns) * lanes;
            jobs_.push_back({.cost = cells, .queries = members, .targets = &targets, .piece = 0});
        }
    }
}

}  // namespace swsearch::cpu
