#include "search/align/aligner.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

namespace swsearch {
namespace {

auto frame_of(const scored_window& one) {
    return std::pair(one.query_frame, one.target_frame);
}

auto start_of(const scored_window& one) {
    return std::pair(frame_of(one), one.window.begin);
}

/// Calls take(group, extent) for each group of windows of one frame that are linked by overlaps along a side.
template <class function>
void for_each_linked(std::span<scored_window> windows, letter_range scored_window::* side, function take) {
    std::ranges::sort(windows, {},
                      [&](const scored_window& one) { return std::pair(frame_of(one), (one.*side).begin); });
    while (!windows.empty()) {
        scored_window extent = windows.front();
        std::size_t count = 1;
        for (; count < windows.size() && frame_of(windows[count]) == frame_of(extent) &&
               (windows[count].*side).begin < (extent.*side).end;
             ++count) {
            extent.score = std::max(extent.score, windows[count].score);
            extent.window = extent.window.with(windows[count].window);
            extent.rows = extent.rows.with(windows[count].rows);
        }
        take(windows.first(count), extent);
        windows = windows.subspan(count);
    }
}

/// `seeds` are in the order of their starts. Each lies wholly within a region, or outside it.
std::vector<box> seeds_within(const scored_window& extent, std::span<const scored_window> seeds) {
    std::vector<box> inside;
    for (auto next = std::ranges::lower_bound(seeds, start_of(extent), {}, start_of);
         next != seeds.end() && start_of(*next) < std::pair(frame_of(extent), extent.window.end); ++next) {
        if (next->rows.with(extent.rows) == extent.rows && next->window.end <= extent.window.end) {
            inside.push_back({next->rows.begin - extent.rows.begin, next->rows.end - extent.rows.begin,
                              next->window.begin - extent.window.begin, next->window.end - extent.window.begin});
        }
    }
    return inside;
}

}  // namespace

void add_regions(std::uint32_t query, const candidate& found, alignment_rules rules, std::vector<region>& regions) {
    std::vector<scored_window> extents;
    if (!found.others.empty()) {
        std::vector<scored_window> windows{found.best};
        std::ranges::copy_if(found.others, std::back_inserter(windows),
                             [&](const scored_window& other) { return other.score >= rules.least_score; });
        for_each_linked(windows, &scored_window::window, [&](std::span<scored_window> linked, const scored_window&) {
            for_each_linked(linked, &scored_window::rows,
                            [&](std::span<scored_window>, const scored_window& extent) { extents.push_back(extent); });
        });
    }
    std::vector<scored_window> seeds;
    std::ranges::copy_if(found.others, std::back_inserter(seeds),
                         [](const scored_window& other) { return other.score == seed_score; });
    std::ranges::sort(seeds, {}, start_of);
    if (seeds.empty() && rules.want_only_best(found.best.score)) {
        rules.least_score = found.best.score;
    }
    for (const scored_window& extent :
         extents.empty() ? std::span(&found.best, 1) : std::span(std::as_const(extents))) {
        if (extent.score >= rules.least_score) {
            regions.push_back({.query = query,
                               .target = found.target.get(),
                               .extent = extent,
                               .is_best = seeds.empty() && extent.score == found.best.score,
                               .rules = rules,
                               .seeds = seeds_within(extent, seeds)});
        }
    }
}

}  // namespace swsearch
