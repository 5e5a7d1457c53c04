#include "align_kernels/ladder/tracks.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

namespace swsearch {
namespace {

/// A radix sort: this runs for every chunk, and a comparison sort takes as long as a GPU needs for a short query.
void sort_by_length(std::vector<track_item>& items) {
    const std::uint64_t longest = std::ranges::max(items, {}, &track_item::length).length;
    std::vector<track_item> sorted(items.size());
    for (unsigned shift = 0; longest >> shift != 0; shift += 8) {
        const auto digit = [shift](track_item item) { return (item.length >> shift) & 0xffU; };
        std::array<std::size_t, 256> place{};
        for (const track_item item : items) {
            ++place[digit(item)];
        }
        std::exclusive_scan(place.begin(), place.end(), place.begin(), std::size_t{0});
        for (const track_item item : items) {
            sorted[place[digit(item)]++] = item;
        }
        items.swap(sorted);
    }
}

/// Moves the longest items that still fit from `sorted` to `track`, and returns their total length.
std::size_t fill(std::vector<std::uint32_t>& track, std::size_t capacity, std::vector<track_item>& sorted) {
    std::size_t room = capacity;
    while (!sorted.empty() && sorted.front().length <= room) {
        const auto after = sorted.back().length <= room
                               ? sorted.end()
                               : std::ranges::upper_bound(sorted, room, {}, &track_item::length);
        const auto item = std::prev(after);
        track.push_back(item->index);
        room -= item->length;
        sorted.erase(item);
    }
    return capacity - room;
}

}  // namespace

std::vector<bundle> lay_in_tracks(std::vector<track_item> items, bundle_shape shape) {
    std::vector<bundle> bundles;
    if (items.empty()) {
        return bundles;
    }
    sort_by_length(items);
    std::size_t remaining = 0;
    for (const track_item item : items) {
        remaining += item.length;
    }
    const auto rounded = [&](std::size_t length) { return divide_up(length, shape.granule) * shape.granule; };

    while (!items.empty()) {
        const std::size_t bundles_left = shape.bundles - bundles.size();
        const std::size_t share = divide_up(remaining, shape.tracks * bundles_left);
        const std::size_t capacity = rounded(std::max<std::size_t>(share, items.back().length));
        bundle& next = bundles.emplace_back();
        next.tracks.resize(shape.tracks);
        std::vector<std::size_t> lengths(shape.tracks);
        for (std::size_t track = 0; track < shape.tracks; ++track) {
            lengths[track] = fill(next.tracks[track], capacity, items);
            remaining -= lengths[track];
        }
        for (; bundles_left == 1 && !items.empty(); items.pop_back()) {
            const auto shortest = std::ranges::min_element(lengths);
            next.tracks[shortest - lengths.begin()].push_back(items.back().index);
            *shortest += items.back().length;
        }
        next.length = rounded(std::ranges::max(lengths));
    }
    return bundles;
}

}  // namespace swsearch
