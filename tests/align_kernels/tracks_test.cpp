#include "align_kernels/ladder/tracks.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

std::vector<track_item> random_items(generator& random, std::size_t count, std::size_t longest) {
    std::vector<track_item> items(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        items[i] = {.length = static_cast<std::uint32_t>(random.length(longest)), .index = i};
    }
    return items;
}

TEST(Tracks, PlacesEveryItemOnceWithinItsBundle) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        generator random(seed);
        const auto items = random_items(random, random.length(500), random.length(1'000'000));
        const bundle_shape shape{
            .tracks = random.length(64), .bundles = random.length(40), .granule = random.length(32)};
        const std::vector<bundle> bundles = lay_in_tracks(items, shape);
        ASSERT_LE(bundles.size(), shape.bundles);
        std::vector<int> placed(items.size());
        for (const bundle& next : bundles) {
            ASSERT_EQ(next.tracks.size(), shape.tracks);
            ASSERT_EQ(next.length % shape.granule, 0);
            for (const auto& track : next.tracks) {
                std::size_t length = 0;
                for (const std::uint32_t index : track) {
                    ++placed[index];
                    length += items[index].length;
                }
                ASSERT_LE(length, next.length);
            }
        }
        ASSERT_EQ(std::ranges::count(placed, 1), items.size()) << "seed " << seed;
    }
}

TEST(Tracks, LeavesLessThanOnePercentIdleInAChunk) {
    generator random(1);
    const auto items = random_items(random, 8192, 500);
    std::size_t used = 0;
    std::size_t room = 0;
    for (const track_item item : items) {
        used += item.length;
    }
    for (const bundle& next : lay_in_tracks(items, {.tracks = 64, .bundles = 4})) {
        room += 64 * next.length;
    }
    EXPECT_LT(room, used + used / 100);
}

}  // namespace
}  // namespace swsearch::test
