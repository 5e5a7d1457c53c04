// Which patches of a long pair must be computed, given its seeds (ladder/seeds.hpp). All others count as closed.
//
//     . . . . . . .      # is the *core*: it has a seed, a score that reaches the seeds' floor, or one above the cap
//     . + + . . . .      + is its ring, which is computed too
//     . + # + . . .
//     . . + # # + .      Scores outside the core stay below the floor, so no path there loses as much as the floor.
//     . . . + + + .      The ring is checked to be a *wall*, which no path crosses without such a loss.
//
// Nothing is lost. The first cell at which a path reaches the floor is in a seed, and so in the core. The path came
// there from no further than the ring. If it leaves the core, it ends within the ring, or it comes back to the core or
// up to the floor there, and then that patch has joined the core. Where the check fails, the ring joins the core as
// well. The same holds for the paths that give the core's cells their scores under the cap.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/patch.hpp"
#include "align_kernels/cpu/query_strips.hpp"

namespace swsearch::cpu {

/// The square patches of that side that the seeds meet, in order.
[[nodiscard]] std::vector<patch_place> patches_of(std::span<const box> seeds, std::size_t side);

/// Groups the patches so that those within `distance` patches of each other are together. The largest group is first.
[[nodiscard]] std::vector<std::vector<patch_place>> clusters_of(std::span<const patch_place> patches,
                                                                std::size_t distance);

/// The area around some of a pair's seeds. It never grows into the patches of the others.
class seed_area {
public:
    /// `seeded` is what patches_of gives for all the seeds. It and the sequences must outlive this.
    seed_area(const profile& query, std::string_view target, int floor, std::span<const patch_place> seeded,
              std::size_t side, const simd_kernels& simd);

    [[nodiscard]] int floor() const { return floor_; }

    /// Returns the patch and its ring; nothing if it was in the core already.
    [[nodiscard]] std::vector<patch_place> add_to_core(patch_place where);
    /// Checks the rings of the patches that have joined the core since the latest call, which must have been computed.
    /// Returns the patches that must join it too.
    [[nodiscard]] std::vector<patch_place> leaks(const std::stop_token& stop);

    /// Adds the core of another area of the same pair, whose rings have all been checked.
    void take_over(seed_area& other) { core_.merge(other.core_); }

private:
    using cell = std::int16_t;

    [[nodiscard]] bool is_in_ring(patch_place where) const;
    [[nodiscard]] bool is_crossed(patch_place corner, bool is_outwards);

    query_strips<cell> strips_;
    std::string_view target_;
    int floor_;
    std::span<const patch_place> seeded_;
    std::set<patch_place> core_;
    std::vector<patch_place> unchecked_;
};

}  // namespace swsearch::cpu
