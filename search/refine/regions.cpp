#include "search/refine/regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <stdexcept>
#include <tuple>

#include "align_kernels/cpu/pair_aligner.hpp"

namespace swsearch {
namespace {

letter_range hull(letter_range a, letter_range b) {
    return {.begin = std::min(a.begin, b.begin), .end = std::max(a.end, b.end)};
}

/// Calls take(group, extent) for each group of windows of one frame that are linked by overlaps along a side.
template <class function>
void for_each_linked(std::span<scored_window> windows, letter_range scored_window::* side, function take) {
    const auto frame_of = [](const scored_window& one) { return std::pair(one.query_frame, one.target_frame); };
    std::ranges::sort(windows, {},
                      [&](const scored_window& one) { return std::pair(frame_of(one), (one.*side).begin); });
    while (!windows.empty()) {
        scored_window extent = windows.front();
        std::size_t count = 1;
        for (; count < windows.size() && frame_of(windows[count]) == frame_of(extent) &&
               (windows[count].*side).begin < (extent.*side).end;
             ++count) {
            extent.score = std::max(extent.score, windows[count].score);
            extent.window = hull(extent.window, windows[count].window);
            extent.rows = hull(extent.rows, windows[count].rows);
        }
        take(windows.first(count), extent);
        windows = windows.subspan(count);
    }
}

std::vector<column_run> runs_of(std::string_view columns) {
    std::vector<column_run> runs;
    while (!columns.empty()) {
        const std::size_t length = std::min(columns.find_first_not_of(columns.front()), columns.size());
        runs.push_back({.kind = columns.front(), .length = static_cast<std::uint32_t>(length)});
        columns.remove_prefix(length);
    }
    return runs;
}

/// The path counts from the region's corner.
hsp place_in_pair(scored_alignment found, const region& part, const profile& query, const search_method& method) {
    const auto shifted = [](std::uint32_t by, std::size_t begin, std::size_t end) {
        return letter_range{.begin = static_cast<std::uint32_t>(by + begin),
                            .end = static_cast<std::uint32_t>(by + end)};
    };
    alignment& path = found.path;
    const scored_window& extent = part.extent;
    hsp placed{.score = found.score,
               .query_frame = extent.query_frame,
               .target_frame = extent.target_frame,
               .query = shifted(extent.rows.begin, path.query_begin, path.query_end),
               .target = shifted(extent.window.begin, path.target_begin, path.target_end),
               .columns = runs_of(path.columns)};
    if (method.composition) {
        const letter_range seen = method.with_flanks(part.target->length, extent.target_frame, placed.target);
        path.query_begin = placed.query.begin;
        path.query_end = placed.query.end;
        path.target_begin = placed.target.begin - seen.begin;
        path.target_end = placed.target.end - seen.begin;
        const std::string letters = part.target->read(method.targets, extent.target_frame, seen);
        placed.discount = found.score - method.composition->fair_score(query, letters, path, found.score);
    }
    return placed;
}

std::vector<scored_alignment> alignments_in(const region& part, cpu::pair_aligner& aligner, const query_batch& batch,
                                            const search_plan& plan, const std::stop_token& stop) try {
    const std::string letters = part.target->read(plan.method.targets, part.extent.target_frame, part.extent.window);
    const hit_limits& limits = plan.settings.limits;
    if (limits.has_further_alignments()) {
        return aligner.align_all(letters, part.extent.score, part.least_score, limits.alignment_limit(), stop);
    }
    std::vector<scored_alignment> one;
    one.push_back({.score = part.extent.score, .path = aligner.align(letters, part.extent.score, stop)});
    return one;
} catch (const std::length_error&) {
    throw std::runtime_error(
        fmt::format("'{}' and '{}' align in so many places that --max-hsps passes its limit of 1 GB for a pair; cut "
                    "the query into parts, or lower --evalue",
                    io::id_of(plan.queries.headers[batch.first + part.query]), io::id_of(part.target->header)));
}

}  // namespace

void add_regions(const candidate& found, region model, std::size_t most, std::vector<region>& regions) {
    std::vector<scored_window> extents;
    if (!found.others.empty()) {
        std::vector<scored_window> windows{found.best};
        std::ranges::copy_if(found.others, std::back_inserter(windows),
                             [&](const scored_window& other) { return other.score >= model.least_score; });
        for_each_linked(windows, &scored_window::window, [&](std::span<scored_window> linked, const scored_window&) {
            for_each_linked(linked, &scored_window::rows,
                            [&](std::span<scored_window>, const scored_window& extent) { extents.push_back(extent); });
        });
    }
    // Each region has an alignment with its score.
    if (extents.size() >= most) {
        std::ranges::sort(extents, std::greater{}, &scored_window::score);
        model.least_score = extents[most - 1].score;
    }
    for (const scored_window& extent :
         extents.empty() ? std::span(&found.best, 1) : std::span(std::as_const(extents))) {
        if (extent.score >= model.least_score) {
            model.extent = extent;
            regions.push_back(model);
        }
    }
}

double cost_of(const region& part, const query_batch& batch) {
    constexpr double setting_up = 1e4;
    const std::size_t rows = batch.profile_of({part.query, part.extent.query_frame}).size();
    return setting_up + static_cast<double>(std::min(rows, part.extent.rows.size()) * part.extent.window.size());
}

void align_regions(std::span<region> regions, const query_batch& batch, const search_plan& plan,
                   const cpu::simd_kernels& simd, const std::stop_token& stop) {
    // Regions with one query's frame and rows come together, so that it is laid out once.
    const auto layout_of = [](const region& part) {
        return std::tuple(part.query, part.extent.query_frame, part.extent.rows.begin, part.extent.rows.end);
    };
    std::ranges::sort(regions, {}, layout_of);
    std::optional<cpu::pair_aligner> aligner;
    for (region& part : regions) {
        const profile& query = batch.profile_of({part.query, part.extent.query_frame});
        if (!aligner || layout_of(part) != layout_of((&part)[-1])) {
            const profile some = query.slice(part.extent.rows.begin, part.extent.rows.size());
            aligner ? aligner->load(some) : void(aligner.emplace(some, simd));
        }
        for (scored_alignment& found : alignments_in(part, *aligner, batch, plan, stop)) {
            if (stop.stop_requested()) {
                return;
            }
            part.alignments.push_back(place_in_pair(std::move(found), part, query, plan.method));
        }
    }
}

}  // namespace swsearch
