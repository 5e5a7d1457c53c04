#include "align_kernels/cpu/seed_area.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "align_kernels/cpu/tuning.hpp"

namespace swsearch::cpu {
namespace {

/// The square of four patches from that one on, in the order of a sweep. Places before the matrix wrap round.
std::array<patch_place, 4> square_from(patch_place first) {
    return {
        first, {first.column, first.strip + 1}, {first.column + 1, first.strip}, {first.column + 1, first.strip + 1}};
}

patch_place before(patch_place where) {
    return {where.column - 1, where.strip - 1};
}

}  // namespace

std::vector<patch_place> patches_of(std::span<const box> seeds, std::size_t side) {
    std::vector<patch_place> patches;
    for (const box& seed : seeds) {
        for (std::size_t column = seed.target_begin / side; column * side < seed.target_end; ++column) {
            for (std::size_t strip = seed.query_begin / side; strip * side < seed.query_end; ++strip) {
                patches.push_back({column, strip});
            }
        }
    }
    std::ranges::sort(patches);
    patches.erase(std::ranges::unique(patches).begin(), patches.end());
    return patches;
}

std::vector<std::vector<patch_place>> clusters_of(std::span<const patch_place> patches, std::size_t distance) {
    std::map<patch_place, std::vector<patch_place>> by_square;
    for (const patch_place where : patches) {
        by_square[{where.column / distance, where.strip / distance}].push_back(where);
    }
    std::vector<std::vector<patch_place>> clusters;
    while (!by_square.empty()) {
        std::vector<patch_place>& cluster = clusters.emplace_back();
        for (std::vector<patch_place> due{by_square.begin()->first}; !due.empty();) {
            const auto square = by_square.extract(due.back());
            due.pop_back();
            if (square) {
                cluster.insert(cluster.end(), square.mapped().begin(), square.mapped().end());
                const patch_place first = before(square.key());
                for (std::size_t around = 0; around < 9; ++around) {
                    due.push_back({first.column + around / 3, first.strip + around % 3});
                }
            }
        }
    }
    std::ranges::stable_sort(clusters, std::greater{}, [](const auto& cluster) { return cluster.size(); });
    return clusters;
}

seed_area::seed_area(const profile& query, std::string_view target, int floor, std::span<const patch_place> seeded,
                     std::size_t side, const simd_kernels& simd)
    : strips_(query, simd, side, tuning::most_seeded_strips), target_(target), floor_(floor), seeded_(seeded) {}

bool seed_area::is_in_ring(patch_place where) const {
    return where.strip < strips_.size() && where.column < divide_up(target_.size(), strips_.height()) &&
           !core_.contains(where) && !std::ranges::binary_search(seeded_, where);
}

std::vector<patch_place> seed_area::add_to_core(patch_place where) {
    if (!core_.insert(where).second) {
        return {};
    }
    unchecked_.push_back(where);
    std::vector<patch_place> needed{where};
    for (const patch_place corner : {before(where), where}) {
        std::ranges::copy_if(square_from(corner), std::back_inserter(needed),
                             [this](patch_place other) { return is_in_ring(other); });
    }
    return needed;
}

std::vector<patch_place> seed_area::leaks(const std::stop_token& stop) {
    std::vector<patch_place> found;
    std::ranges::sort(unchecked_);
    for (const patch_place where : std::exchange(unchecked_, {})) {
        for (const bool is_outwards : {false, true}) {
            if (const patch_place corner = is_outwards ? where : before(where);
                !stop.stop_requested() && is_crossed(corner, is_outwards)) {
                std::ranges::copy_if(square_from(corner), std::back_inserter(found),
                                     [this](patch_place other) { return is_in_ring(other); });
            }
        }
    }
    return found;
}

/// Whether a path can leave the square from its first patch or, inwards, reach its last patch from outside, without
/// losing as much as the floor. Such paths start with twice the floor, and those that start on the way stay below it.
bool seed_area::is_crossed(patch_place corner, bool is_outwards) {
    const auto raised = static_cast<cell>(2 * floor_);
    const auto is_high = [this](std::span<const cell> scores) { return highest_of(scores, cell{0}) > floor_; };
    const std::array<patch_place, 4> square = square_from(corner);
    const std::size_t side = strips_.height();
    // Paths that run through another patch of the core are that patch's matter, so it gives zeros.
    std::array<patch_borders<cell>, 4> leaving{};
    for (std::size_t index = 0; index < square.size(); ++index) {
        const patch_place where = square[index];
        if (!is_in_ring(where)) {
            continue;
        }
        const patch<cell> cells{.rows = strips_[where.strip],
                                .letters = target_.substr(where.column * side, side),
                                .top = where.strip * side,
                                .left = where.column * side};
        const bool is_lower = index % 2 == 1;
        const bool is_right = index >= 2;
        patch_borders<cell> entering = cells.zero_borders();
        const auto enter = [&](auto border, bool is_inside, std::size_t from) {
            if (is_inside && !(leaving[from].*border).empty()) {
                entering.*border = leaving[from].*border;
            } else if (is_outwards ? is_inside && from == 0 : !is_inside) {
                std::ranges::fill(entering.*border, raised);
            }
        };
        enter(&patch_borders<cell>::row, is_lower, index - 1);
        enter(&patch_borders<cell>::column, is_right, index - 2);
        entering.corner = !is_outwards || index == 3 ? raised : cell{0};
        cells.compute(entering, leaving[index]);

        const patch_borders<cell>& own = leaving[index];
        const bool below_counts = is_outwards ? is_lower : is_right;
        const bool right_counts = is_outwards ? is_right : is_lower;
        if ((below_counts && is_high(own.row)) || (right_counts && is_high(own.column)) ||
            (!is_outwards && own.corner > floor_)) {
            return true;
        }
    }
    return false;
}

}  // namespace swsearch::cpu
