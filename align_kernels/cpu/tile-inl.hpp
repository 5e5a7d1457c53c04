// The kernel for the open cells of a tile. simd.cpp includes this once for each instruction set.
//
// A vector holds consecutive rows of a column, so that vectors in which no path can lie are skipped. The gaps that run
// down through a vector are found by doubling: each lane takes from 1 and 2 lanes above within its block of four, and
// then from the last lanes of the blocks above.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

/// As bits.
template <class vector>
HWY_INLINE std::uint64_t positive_lanes(vector cells) {
    const hn::DFromV<vector> d;
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Gt(cells, hn::Zero(d)), reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

class tile_sweep {
public:
    HWY_INLINE explicit tile_sweep(const tile_work<std::int32_t>& work)
        : work_(work),
          open_(hn::Set(d, work.gaps.open)),
          extend_(hn::Set(d, work.gaps.extend)),
          down_to_lanes_(hn::Mul(hn::Iota(d, 1), extend_)),
          step_costs_{step_cost<1>(), step_cost<2>(), step_cost<4>(), step_cost<8>()},
          best_(hn::Zero(d)),
          best_column_(best_) {}

    HWY_INLINE tile_best run(const tile_mask& open, tile_line<std::int32_t>* all_h) {
        work_.right = work_.left;
        // Bits for the rows that may hold anything but zeros.
        std::uint64_t used = 0;
        for (std::size_t row = 0; row < tile_side; row += lanes) {
            used |= positive_lanes(hn::LoadU(d, &work_.left.h[row])) << row;
        }
        for (std::size_t column = 0; column < tile_side; ++column) {
            sweep_column(column, open[column], std::exchange(used, open[column]));
            if (all_h != nullptr) {
                all_h[column] = work_.right.h;
            }
        }
        const int score = highest_lane(best_);
        const vector columns = hn::IfThenElse(hn::Eq(best_, hn::Set(d, score)), best_column_, hn::Set(d, tile_side));
        return {score, static_cast<std::uint32_t>(-highest_lane(hn::Neg(columns)))};
    }

private:
    static constexpr hn::ScalableTag<std::int32_t> d{};
    static constexpr std::size_t lanes = hn::MaxLanes(d);
    static constexpr std::uint64_t all_lanes = (std::uint64_t{1} << lanes) - 1;
    using vector = hn::Vec<hn::ScalableTag<std::int32_t>>;

    /// A vector with value_of(lane) in each lane.
    template <class function>
    static HWY_INLINE vector by_lane(function /*value_of*/) {
        static constexpr auto values = [] {
            std::array<std::int32_t, lanes> all{};
            for (int lane = 0; lane < static_cast<int>(lanes); ++lane) {
                all[lane] = function{}(lane);
            }
            return all;
        }();
        return hn::LoadU(d, values.data());
    }

    /// The lane from which a lane takes in that step of the doubling; below 0 for none.
    static constexpr int source_of(int lane, int step) { return step < 4 ? lane - step : lane / 4 * 4 + 3 - step; }

    /// Whether `rows`, which has the same bits in every lane, has those of the lanes after the source, up to a lane's
    /// own.
    template <int step>
    static HWY_INLINE auto has_rows(vector rows) {
        const vector wanted =
            by_lane([](int lane) { return (2 << lane) - (1 << std::max(0, source_of(lane, step) + 1)); });
        return hn::Eq(hn::And(rows, wanted), wanted);
    }

    /// Gives each lane the best of the scores at and above it, less `extend` for each row between, if those are open.
    template <int step = 1>
    [[nodiscard]] HWY_INLINE vector run_down(vector scores, vector open) const {
        if constexpr (step < static_cast<int>(lanes)) {
            vector above = scores;
            if constexpr (step < 4) {
                above = hn::ShiftLeftLanes<step>(d, scores);
            } else {
                const vector sources = by_lane([](int lane) { return std::max(0, source_of(lane, step)); });
                above = hn::IfThenZeroElse(hn::FirstN(d, step),
                                           hn::TableLookupLanes(scores, hn::IndicesFromVec(d, sources)));
            }
            const vector further = hn::Sub(above, step_costs_[std::countr_zero(unsigned{step})]);
            return run_down<2 * step>(hn::Max(scores, hn::IfThenElseZero(has_rows<step>(open), further)), open);
        }
        return scores;
    }

    template <int step>
    [[nodiscard]] HWY_INLINE vector step_cost() const {
        return hn::Mul(by_lane([](int lane) { return lane - source_of(lane, step); }), extend_);
    }

    /// `cells` has bits for the column's open rows, and `used` for the rows that may hold anything but zeros.
    HWY_INLINE void sweep_column(std::size_t column, std::uint64_t cells, std::uint64_t used) {
        work_.below.h[column] = work_.below.gap[column] = 0;
        const std::uint64_t due = cells | used;
        if (due == 0) {
            return;
        }
        const auto rotation = hn::IndicesFromVec(d, hn::And(hn::Iota(d, lanes - 1), hn::Set(d, lanes - 1)));
        const auto first_lane = hn::FirstN(d, 1);
        const int corner = column == 0 ? work_.corner : work_.above.h[column - 1];
        std::size_t row = std::countr_zero(due) / lanes * lanes;
        const auto end = static_cast<std::size_t>(std::bit_width(due));
        vector earlier_left = hn::Set(d, row == 0 ? corner : 0);
        // What run_down has given the row above.
        vector entering = hn::Set(d, row == 0 ? work_.above.gap[column] + work_.gaps.first() : 0);
        std::int32_t* const h = work_.right.h.data();
        std::int32_t* const e = work_.right.gap.data();
        const std::int32_t* const scores = work_.scores.of(column);
        vector highest = hn::Zero(d);
        for (; row < end; row += lanes) {
            const vector rows = hn::Set(d, static_cast<std::int32_t>(cells >> row & all_lanes));
            const auto is_open = has_rows<1>(rows);
            const vector left = hn::TableLookupLanes(hn::LoadU(d, h + row), rotation);
            const vector diagonal = hn::IfThenElse(first_lane, earlier_left, left);
            earlier_left = left;
            const vector matched = hn::Add(diagonal, hn::LoadU(d, scores + row));
            const vector across = hn::LoadU(d, e + row);
            const vector without_down = hn::IfThenElseZero(is_open, hn::Max(matched, across));
            const vector passing = hn::IfThenElseZero(has_rows<lanes>(rows), hn::Sub(entering, down_to_lanes_));
            const vector down = hn::Max(run_down(without_down, rows), passing);
            const vector here = hn::Max(without_down, hn::Sub(down, open_));
            entering = hn::TableLookupLanes(down, hn::IndicesFromVec(d, hn::Set(d, lanes - 1)));
            hn::StoreU(here, d, h + row);
            hn::StoreU(hn::IfThenElseZero(is_open, pay(hn::Max(across, hn::Sub(here, open_)), extend_)), d, e + row);
            highest = hn::Max(highest, here);
        }
        if (row == tile_side) {
            work_.below.h[column] = h[tile_side - 1];
            work_.below.gap[column] = std::max(0, hn::GetLane(entering) - work_.gaps.first());
        }
        best_column_ = hn::IfThenElse(hn::Gt(highest, best_), hn::Set(d, static_cast<int>(column)), best_column_);
        best_ = hn::Max(best_, highest);
    }

    const tile_work<std::int32_t> work_;
    vector open_;
    vector extend_;
    vector down_to_lanes_;
    vectors<vector, 4> step_costs_;
    vector best_;
    vector best_column_;  ///< the first in which each lane had its best score
};

inline tile_best sweep_tile(const tile_work<std::int32_t>& work, const tile_mask& open,
                            tile_line<std::int32_t>* all_h) {
    return tile_sweep(work).run(open, all_h);
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
