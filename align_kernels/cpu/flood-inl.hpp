// The kernel for a flood through a tile; see tile.hpp. simd.cpp includes this once for each instruction set.
//
// A column stays in registers, with consecutive rows in each vector. Each column waits for the one before, so lanes
// move within their blocks of 16 bytes, and otherwise as whole blocks, which is quickest.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

template <class cell>
class tile_flood {
public:
    HWY_INLINE explicit tile_flood(gap_costs gaps) {
        const auto cost_of = [gaps](std::size_t rows) {
            return narrow<cell>(static_cast<std::int64_t>(rows) * gaps.extend);
        };
        for (std::size_t step = 0; step < steps_in_block; ++step) {
            in_block_costs_[step] = hn::Set(d, cost_of(std::size_t{1} << step));
        }
        std::array<cell, lanes> by_lane{};
        for (std::size_t row = 0; row < lanes; ++row) {
            by_lane[row] = cost_of(row + 1);
        }
        for (std::size_t block = 0; block < blocks; ++block) {
            from_block_costs_[block] = hn::LoadDup128(d, &by_lane[block * block_lanes]);
        }
    }

    [[nodiscard]] HWY_INLINE tile_mask run(const tile_work<cell> work, const tile_mask& starts, cell most) const {
        const vector full = hn::Set(d, most);
        const vector open = hn::Set(d, narrow<cell>(work.gaps.open));
        const int first_gap = work.gaps.first();
        vectors<vector, parts> h;
        vectors<vector, parts> across;
        std::uint64_t used = 0;  // the rows that are above 0
        for (std::size_t part = 0; part < parts; ++part) {
            h[part] = hn::LoadU(d, &work.left.h[part * lanes]);
            across[part] = hn::LoadU(d, &work.left.gap[part * lanes]);
            used |= positive_lanes(h[part]) << part * lanes;
        }
        tile_mask reached;  // NOLINT(*-member-init): each column sets its own
        work.below = {};
        for (std::size_t column = 0; column < tile_side; ++column) {
            const cell corner = column == 0 ? work.corner : work.above.h[column - 1];
            const cell gap_above = work.above.gap[column];
            if (used == 0 && starts[column] == 0 && corner == 0 && gap_above == 0) {
                reached[column] = 0;
                continue;
            }
            const cell* const scores = work.scores.of(column);
            vector earlier_left = hn::Set(d, corner);
            vector entering = hn::Set(d, static_cast<cell>(gap_above == 0 ? 0 : gap_above + first_gap));
            used = 0;
#pragma GCC unroll 4
            for (std::size_t part = 0; part < parts; ++part) {
                const vector left = h[part];
                const vector diagonal =
                    hn::CombineShiftRightBytes<16 - sizeof(cell)>(d, left, blocks_after(earlier_left, left));
                earlier_left = left;
                const vector matched =
                    hn::IfThenElseZero(hn::Gt(diagonal, hn::Zero(d)),
                                       hn::Min(hn::Add(diagonal, hn::LoadU(d, scores + part * lanes)), full));
                const std::uint64_t own_starts = starts[column] >> part * lanes;
                const auto is_start = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&own_starts));
                const vector without_down = hn::Max(matched, hn::IfThenElse(is_start, full, across[part]));
                const vector down = run_down(without_down, entering);
                entering = last_of_each_block(down);
                h[part] = hn::Max(without_down, pay(down, open));
                across[part] = pay(hn::Max(across[part], pay(h[part], open)), in_block_costs_[0]);
                used |= positive_lanes(h[part]) << part * lanes;
            }
            reached[column] = used;
            work.below.h[column] = last_lane(h[parts - 1]);
            work.below.gap[column] = static_cast<cell>(std::max(0, last_lane(entering) - first_gap));
        }
        for (std::size_t part = 0; part < parts; ++part) {
            hn::StoreU(h[part], d, &work.right.h[part * lanes]);
            hn::StoreU(across[part], d, &work.right.gap[part * lanes]);
        }
        return reached;
    }

private:
    static constexpr hn::ScalableTag<cell> d{};
    using vector = hn::Vec<hn::ScalableTag<cell>>;
    static constexpr std::size_t lanes = hn::MaxLanes(d);
    static constexpr std::size_t parts = tile_side / lanes;
    static constexpr std::size_t block_lanes = 16 / sizeof(cell);
    static constexpr std::size_t blocks = lanes / block_lanes;
    static constexpr std::size_t steps_in_block = std::countr_zero(block_lanes);

    /// The last block of `before`, and then all but the last of `cells`.
    static HWY_INLINE vector blocks_after(vector before, vector cells) {
        if constexpr (blocks == 1) {
            return before;
        } else if constexpr (blocks == 2) {
            return hn::ConcatLowerUpper(d, cells, before);
        } else {
            const hn::Repartition<std::uint32_t, hn::ScalableTag<cell>> d32;
            const auto rotation = hn::IndicesFromVec(d32, hn::And(hn::Iota(d32, 12), hn::Set(d32, 15)));
            const vector both = hn::IfThenElse(hn::FirstN(d, lanes - block_lanes), cells, before);
            return hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(d32, both), rotation));
        }
    }

    static HWY_INLINE vector last_of_each_block(vector cells) {
        static_assert(sizeof(cell) == 1 || sizeof(cell) == 4);
        constexpr cell last_bytes = sizeof(cell) == 1 ? 0x0f : 0x0f0e0d0c;
        return hn::TableLookupBytes(cells, hn::Set(d, last_bytes));
    }

    /// Gives each lane the best of the scores at and above it, less `extend` for each row between. The last block of
    /// `entering` has that for the row above the vector.
    template <std::size_t step = 0>
    [[nodiscard]] HWY_INLINE vector run_down(vector scores, vector entering) const {
        if constexpr (step < steps_in_block) {
            const vector further = pay(hn::ShiftLeftLanes<1U << step>(d, scores), in_block_costs_[step]);
            return run_down<step + 1>(hn::Max(scores, further), entering);
        } else {
            vector sources = last_of_each_block(scores);
            for (std::size_t block = 0; block < blocks; ++block) {
                sources = blocks_after(block == 0 ? entering : hn::Zero(d), sources);
                scores = hn::Max(scores, pay(sources, from_block_costs_[block]));
            }
            return scores;
        }
    }

    vectors<vector, steps_in_block> in_block_costs_;  ///< of 1, 2, 4 and 8 rows
    vectors<vector, blocks> from_block_costs_;        ///< to each lane, from the end of the block that far above
};

template <class cell>
tile_mask flood_tile(const tile_work<cell>& work, const tile_mask& starts, cell full) {
    return tile_flood<cell>(work.gaps).run(work, starts, full);
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
