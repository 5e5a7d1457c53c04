// The kernel for one patch of a pair: a rectangle of cells with borders on all four sides, in which some rows may be
// closed. simd.cpp includes this once for each instruction set. Columns are laid out as in striped-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

template <class vector>
HWY_INLINE hn::TFromV<vector> last_lane(vector cells) {
    const hn::DFromV<vector> d;
    std::array<hn::TFromV<vector>, hn::MaxLanes(d)> lanes{};
    hn::StoreU(cells, d, lanes.data());
    return lanes.back();
}

/// Moves every cell one lane up, and puts `first` in lane 0.
template <class vector>
HWY_INLINE vector shift_in(vector cells, hn::TFromV<vector> first) {
    const hn::DFromV<vector> d;
    return hn::IfThenElse(hn::FirstN(d, 1), hn::Set(d, first), shift_up<1>(cells));
}

/// Lets the gap that leaves each lane run on through the lanes after it, each of which has its own cost.
template <std::size_t reach = 1, class vector>
HWY_INLINE vector run_through_lanes(vector leaving, vector costs) {
    if constexpr (const hn::DFromV<vector> d; reach < hn::MaxLanes(d)) {
        const vector room = hn::Sub(hn::Set(d, std::numeric_limits<hn::TFromV<vector>>::max()), costs);
        return run_through_lanes<2 * reach>(hn::Max(leaving, hn::Sub(shift_up<reach>(leaving), costs)),
                                            hn::Add(costs, hn::Min(room, shift_up<reach>(costs))));
    }
    return leaving;
}

/// What a patch has besides the plain recurrence; see patch_work.
enum class patch_kind : std::uint8_t { open, capped, masked, gated };

template <patch_kind kind, class cell>
HWY_INLINE striped_result sweep_patch(const patch_work<cell>& work) {
    const hn::ScalableTag<cell> d;
    using vector = hn::Vec<decltype(d)>;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    const std::size_t column_cells = work.segments * lanes;
    const gap_costs gaps = work.scheme.gaps;
    const vector zero = hn::Zero(d);
    const vector open = hn::Set(d, narrow<cell>(gaps.first()));
    const vector extend = hn::Set(d, extension_cost<cell>(gaps));
    const vector cap = hn::Set(d, narrow<cell>(work.cap));
    const cell* const open_rows = work.open_rows;
    const cell* gate = work.gate;
    const auto open_at = [open_rows, &gate, zero, d](std::size_t at) HWY_ATTR {
        if constexpr (kind == patch_kind::gated) {
            return hn::IfThenZeroElse(hn::Eq(hn::Load(d, gate + at), zero), hn::Load(d, open_rows + at));
        }
        return kind == patch_kind::masked ? hn::Load(d, open_rows + at) : zero;
    };
    const auto if_open = [](vector cells, vector is_open)
                             HWY_ATTR { return kind >= patch_kind::masked ? hn::And(cells, is_open) : cells; };
    const vector lane_cost = hn::Set(d, narrow<cell>(static_cast<std::int64_t>(work.segments) * gaps.extend));
    cell* const gap_row = work.e;

    striped_result result{.columns = 0, .best = 0};
    vector best = zero;
    cell* before = work.h;
    for (std::size_t column = 0; column < work.target.size(); ++column) {
        const cell* scores = work.profile + work.scheme.matrix.code(work.target[column]) * column_cells;
        cell* here = before + work.stride;
        if constexpr (kind == patch_kind::gated) {
            gate = work.gate + column * column_cells;
        }
        vector diagonal = shift_in(hn::Load(d, before + column_cells - lanes), work.above_h[column]);
        vector f = shift_in(zero, work.above_f[column]);
        vector column_best = zero;
        vector passable = hn::Set(d, -1);
        for (std::size_t at = 0; at < column_cells; at += lanes) {
            const vector is_open = open_at(at);
            const vector left = hn::Load(d, before + at);
            const vector e =
                if_open(gap_by_comparison<false>(hn::Load(d, gap_row + at), extend, hn::Sub(left, open)), is_open);
            const vector sum = hn::Add(diagonal, hn::Load(d, scores + at));
            const vector matched = kind == patch_kind::capped ? hn::Min(sum, cap) : if_open(sum, is_open);
            const vector without_f = hn::Max(larger_by_comparison(true, matched, e), zero);
            column_best = hn::Max(column_best, matched);
            hn::Store(if_open(hn::Max(without_f, f), is_open), d, here + at);
            hn::Store(e, d, gap_row + at);
            f = if_open(gap(f, extend, hn::Sub(without_f, open)), is_open);
            passable = if_open(passable, is_open);
            diagonal = left;
        }
        // Gaps that come down from the lanes before. They cannot pass a closed row, and most do not pass a lane.
        f = hn::Max(f, zero);
        vector carry = shift_up<1>(f);
        const vector costs =
            hn::IfThenElse(hn::Eq(passable, zero), hn::Set(d, std::numeric_limits<cell>::max()), lane_cost);
        if (!hn::AllFalse(d, hn::Gt(hn::Sub(carry, costs), f))) {
            f = run_through_lanes(f, costs);
            carry = shift_up<1>(f);
        }
        // Once a gap is no better than one that opens at the same cell, the loop above has done its work.
        for (std::size_t at = 0, is_live = 1; at < column_cells && is_live != 0;) {
            vector own = zero;
            for (const std::size_t end = std::min(column_cells, at + 4 * lanes); at < end; at += lanes) {
                carry = if_open(carry, open_at(at));
                own = hn::Load(d, here + at);
                hn::Store(hn::Max(own, carry), d, here + at);
                carry = pay(carry, extend);
            }
            is_live = hn::AllFalse(d, hn::Gt(carry, pay(own, open))) ? 0 : 1;
        }
        work.below_h[column] = here[column_cells - 1];
        work.below_f[column] = last_lane(f);
        if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Gt(column_best, best)))) {
            result = {.columns = column + 1, .best = highest_lane(column_best)};
            best = hn::Set(d, static_cast<cell>(result.best));
        }
        before = here;
    }
    return result;
}

template <class cell>
striped_result masked(const patch_work<cell>& work) {
    if (work.open_rows != nullptr) {
        return work.gate != nullptr ? sweep_patch<patch_kind::gated>(work) : sweep_patch<patch_kind::masked>(work);
    }
    return work.cap > 0 ? sweep_patch<patch_kind::capped>(work) : sweep_patch<patch_kind::open>(work);
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
