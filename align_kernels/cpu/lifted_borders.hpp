// Scores of any size in a patch of 16-bit cells, which are twice as fast as wide ones.
//
// Near a long alignment, the scores that enter a patch are of two kinds: those in its wake, which are all close to the
// highest, and the small ones of other paths. The high ones are stored less a *lift*:
//
//     0 ──── small ──── 13,700 ·· room for gains ·· 15,800 ·· room for losses ·· 24,000 ──── high ──── 30,000
//
// No path gains or loses enough within one patch to cross the middle, so every comparison comes out as in 32 bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <numeric>

#include "align_kernels/cpu/patch.hpp"

namespace swsearch::cpu {

/// Two long alignments with different scores run through one patch.
struct scores_too_far_apart : std::exception {};

class lifted_borders {
public:
    using narrow_borders = patch_borders<std::int16_t>;
    using wide_borders = patch_borders<std::int32_t>;

    /// Whether the room is enough for square patches of that side.
    [[nodiscard]] static bool suit(const profile& query, std::size_t side) {
        const auto steps = static_cast<std::int64_t>(side);
        return steps * query.range().highest <= middle - most_small &&
               2 * steps * std::max(query.scheme().gaps.first(), -query.range().lowest) < least_high - middle;
    }

    /// Fills `entering`.
    void narrow(const wide_borders& wide) {
        lift = {.above = middle, .by = std::max(0, wide.highest() - most_high)};
        const auto count_misfits = [end = least_high + lift.by](const auto& scores) {
            return std::transform_reduce(scores.begin(), scores.end(), 0, std::plus{}, [end](std::int32_t score) {
                return static_cast<int>(score > most_small) & static_cast<int>(score < end);
            });
        };
        if (lift.by > 0 &&
            count_misfits(wide.column) + count_misfits(wide.row) + count_misfits(std::array{wide.corner}) > 0) {
            throw scores_too_far_apart();
        }
        convert(wide, entering, [by = lift.by](std::int32_t score) {
            return static_cast<std::int16_t>(score - (score > most_small ? by : 0));
        });
    }

    /// Takes `leaving`.
    void widen(wide_borders& wide) const { convert(leaving, wide, lift); }

    narrow_borders entering;
    narrow_borders leaving;
    score_lift lift;

private:
    static constexpr int most_small = 13'700;
    static constexpr int middle = 15'800;
    static constexpr int least_high = 24'000;
    static constexpr int most_high = 30'000;

    static void convert(const auto& from, auto& to, auto change) {
        to.column.resize(from.column.size());
        to.row.resize(from.row.size());
        std::transform(from.column.begin(), from.column.end(), to.column.begin(), change);
        std::transform(from.row.begin(), from.row.end(), to.row.begin(), change);
        to.corner = change(from.corner);
    }
};

}  // namespace swsearch::cpu
