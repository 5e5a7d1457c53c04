// Lays sequences end to end in tracks of nearly equal length. Both back ends do so with targets, and the GPU
// with queries too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace swsearch {

[[nodiscard]] constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
    return (count + unit - 1) / unit;
}

struct track_item {
    std::uint32_t length;
    std::uint32_t index;
};

/// Tracks that run side by side, and so take as long as the longest of them.
struct bundle {
    std::size_t length = 0;
    std::vector<std::vector<std::uint32_t>> tracks;  ///< indices of items
};

struct bundle_shape {
    std::size_t tracks;       ///< in each bundle
    std::size_t bundles;      ///< at most
    std::size_t granule = 1;  ///< a bundle's length is a multiple of this
};

/// Places every item, whole, in one track. Bundles with the longest items come first.
[[nodiscard]] std::vector<bundle> lay_in_tracks(std::vector<track_item> items, bundle_shape shape);

}  // namespace swsearch
