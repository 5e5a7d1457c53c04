#include "search/align/aligner.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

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
    if (rules.want_only_best(found.best.score)) {
        rules.least_score = found.best.score;
    }
    for (const scored_window& extent :
         extents.empty() ? std::span(&found.best, 1) : std::span(std::as_const(extents))) {
        if (extent.score >= rules.least_score) {
            regions.push_back({.query = query,
                               .target = found.target.get(),
                               .extent = extent,
                               .is_best = extent.score == found.best.score,
                               .rules = rules});
        }
    }
}

}  // namespace swsearch
