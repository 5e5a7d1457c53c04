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
    const auto if_open = [open_rows, &gate, zero, d](vector cells, std::size_t at) HWY_ATTR {
        if constexpr (kind == patch_kind::gated) {
            cells = hn::IfThenZeroElse(hn::Eq(hn::Load(d, gate + at), zero), cells);
        }
        return kind >= patch_kind::masked ? hn::And(cells, hn::Load(d, open_rows + at)) : cells;
    };
    // What a gap pays to run through each lane. It cannot pass a closed row.
    const auto cost_of_lanes = [&]() HWY_ATTR {
        vector passable = hn::Set(d, -1);
        for (std::size_t at = 0; at < column_cells; at += lanes) {
            passable = if_open(passable, at);
        }
        return hn::IfThenElse(hn::Eq(passable, zero), hn::Set(d, std::numeric_limits<cell>::max()),
                              hn::Set(d, narrow<cell>(static_cast<std::int64_t>(work.segments) * gaps.extend)));
    };
    vector lane_cost = cost_of_lanes();
    cell* const gap_row = work.e;

    striped_result result{.columns = 0, .best = 0};
    vector best = zero;
    cell* before = work.h;
    for (std::size_t column = 0; column < work.target.size(); ++column) {
        const cell* scores = work.profile + work.scheme.matrix.code(work.target[column]) * column_cells;
        cell* here = before + work.stride;
        if constexpr (kind == patch_kind::gated) {
            gate = work.gate + column * column_cells;
            lane_cost = cost_of_lanes();
        }
        vector diagonal = shift_in(hn::Load(d, before + column_cells - lanes), work.above_h[column]);
        vector f = shift_in(zero, work.above_f[column]);
        vector column_best = zero;
        for (std::size_t at = 0; at < column_cells; at += lanes) {
            const vector left = hn::Load(d, before + at);
            const vector e = gap_by_comparison<false>(hn::Load(d, gap_row + at), extend, hn::Sub(left, open));
            const vector sum = hn::Add(diagonal, hn::Load(d, scores + at));
            const vector matched = kind == patch_kind::capped ? hn::Min(sum, cap) : if_open(sum, at);
            const vector h = if_open(hn::Max(hn::Max(matched, e), f), at);
            column_best = hn::Max(column_best, matched);
            f = if_open(gap(f, extend, pay(h, open)), at);
            diagonal = left;
            hn::Store(h, d, here + at);
            hn::Store(if_open(e, at), d, gap_row + at);
        }
        // Gaps that come down from the lanes before.
        vector carry = shift_up<1>(f);
        for (vector through = pay(carry, lane_cost); !hn::AllFalse(d, hn::Gt(through, f));
             through = pay(carry, lane_cost)) {
            f = hn::Max(f, through);
            carry = shift_up<1>(f);
        }
        for (std::size_t at = 0; at < column_cells && !hn::AllTrue(d, hn::Eq(carry, zero)); at += lanes) {
            carry = if_open(carry, at);
            hn::Store(hn::Max(hn::Load(d, here + at), carry), d, here + at);
            carry = pay(carry, extend);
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
