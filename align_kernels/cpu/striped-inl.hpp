// The kernel for one pair. simd.cpp includes this once for each instruction set.
//
// A lane holds a run of query rows, and a vector one row of each run:
//
//                    lane 0   lane 1    lane 2
//     vector 0       row 0    row S     row 2S        S is the number of segments
//     vector S - 1   row S-1  row 2S-1  row 3S-1
//
// A column is first computed without the gaps that come down from the lanes before. A scan across the lanes then
// finds what each lane missed, the carry, and the next column's pass adds it.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

/// Moves every cell `count` lanes up, across the whole vector, and fills with zeros.
template <std::size_t count, class vector>
HWY_INLINE vector shift_up(vector cells) {
    const hn::DFromV<vector> d;
    constexpr int bytes = count * sizeof(hn::TFromV<vector>);
    if constexpr (sizeof(vector) == 16) {
        return hn::ShiftLeftBytes<bytes>(d, cells);
    } else {
        // Only 32-bit lanes can be moved between the 16-byte blocks of a wider vector.
        const hn::Repartition<std::uint32_t, decltype(d)> d32;
        constexpr std::uint32_t words = (bytes + 3) / 4;
        const auto whole = hn::BitCast(d32, cells);
        const auto from = hn::Sub(hn::Max(hn::Iota(d32, 0), hn::Set(d32, words)), hn::Set(d32, words));
        const auto moved =
            hn::IfThenZeroElse(hn::FirstN(d32, words), hn::TableLookupLanes(whole, hn::IndicesFromVec(d32, from)));
        if constexpr (bytes % 4 == 0) {
            return hn::BitCast(d, moved);
        } else {
            return hn::BitCast(d, hn::Or(hn::ShiftLeft<8 * bytes>(whole), hn::ShiftRight<32 - 8 * bytes>(moved)));
        }
    }
}

/// Lets the gap that enters each lane run on through the lanes above, at `lane_cost` for each, until it has cost more
/// than any cell holds.
template <std::size_t reach, class vector>
HWY_INLINE vector spread(vector carry, std::int64_t lane_cost, std::int64_t highest) {
    using cell = hn::TFromV<vector>;
    const hn::DFromV<vector> d;
    if constexpr (reach < hn::MaxLanes(d)) {
        if (const std::int64_t cost = lane_cost * std::int64_t{reach}; cost < highest) {
            const vector further = hn::Sub(shift_up<reach>(carry), hn::Set(d, narrow<cell>(cost)));
            return spread<2 * reach>(hn::Max(carry, further), lane_cost, highest);
        }
    }
    return carry;
}

template <class vector>
HWY_INLINE int highest_lane(vector cells) {
    const hn::DFromV<vector> d;
    std::array<hn::TFromV<vector>, hn::MaxLanes(d)> lanes{};
    hn::StoreU(cells, d, lanes.data());
    return std::ranges::max(lanes);
}

/// Only F is kept from falling below zero. E stops at -open, and a gap that would wrap from there is dead anyway.
template <class cell>
HWY_INLINE cell extension_cost(gap_costs gaps) {
    constexpr std::int64_t largest = std::numeric_limits<cell>::max();
    return narrow<cell>(std::min<std::int64_t>(gaps.extend, largest + 1 - narrow<cell>(gaps.first())));
}

template <bool unit_extend, class cell>
HWY_INLINE striped_result sweep_columns(const striped_work<cell>& work) {
    const hn::ScalableTag<cell> d;
    using vector = hn::Vec<decltype(d)>;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    const std::size_t column_cells = work.segments * lanes;
    const gap_costs gaps = work.scheme.gaps;
    const std::int64_t lane_cost = static_cast<std::int64_t>(work.segments) * gaps.extend;
    const vector open = hn::Set(d, narrow<cell>(gaps.first()));
    const vector extend = hn::Set(d, extension_cost<cell>(gaps));
    const vector to_last_row = hn::Set(d, narrow<cell>(lane_cost - gaps.extend));
    // While scores are low, gaps reach few lanes. So the run goes in stretches, each up to a higher ceiling.
    vector peak = hn::Zero(d);
    for (std::size_t at = 0; at < column_cells; at += lanes) {
        peak = hn::Max(peak, hn::Load(d, work.h + at));
    }
    std::int64_t ceiling =
        std::min<std::int64_t>(work.stop_at, highest_lane(peak) + 16 * std::int64_t{gaps.extend} + gaps.first());
    // Further down, the carry has run out.
    const std::size_t carried_cells = std::min(work.segments, divide_up(work.stop_at, gaps.extend)) * lanes;
    cell* const gap_row = work.e;

    vector best = hn::Zero(d);
    vector carry = hn::Zero(d);
    cell* before = work.h;
    std::size_t columns = 0;
    for (vector below_ceiling = hn::Set(d, narrow<cell>(ceiling - 1)); columns < work.target.size();) {
        if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Gt(best, below_ceiling)))) {
            if (ceiling == work.stop_at) {
                break;
            }
            ceiling = std::min<std::int64_t>(work.stop_at, 2 * ceiling);
            below_ceiling = hn::Set(d, narrow<cell>(ceiling - 1));
            continue;
        }
        const cell* scores = work.profile + work.scheme.matrix.code(work.target[columns++]) * column_cells;
        cell* here = before + work.stride;
        vector diagonal = shift_up<1>(hn::Max(hn::Load(d, before + column_cells - lanes), hn::Sub(carry, to_last_row)));
        vector f = hn::Zero(d);
        // GCC keeps `best` itself in memory, which the inner loops would wait for.
        vector column_best = f;
        const auto compute = [&](std::size_t at, vector left) HWY_ATTR {
            const vector e = gap_by_comparison<unit_extend>(hn::Load(d, gap_row + at), extend, hn::Sub(left, open));
            const vector matched = hn::Add(diagonal, hn::Load(d, scores + at));
            const vector h = hn::Max(hn::Max(matched, e), f);
            column_best = hn::Max(column_best, matched);
            f = gap(f, extend, pay(h, open));
            diagonal = left;
            hn::Store(h, d, here + at);
            hn::Store(e, d, gap_row + at);
        };
        std::size_t at = 0;
        for (; at < carried_cells; at += lanes, carry = hn::Sub(carry, extend)) {
            const vector left = hn::Max(hn::Load(d, before + at), carry);
            hn::Store(left, d, before + at);
            compute(at, left);
        }
        for (; at < column_cells; at += lanes) {
            compute(at, hn::Load(d, before + at));
        }
        carry = spread<1>(shift_up<1>(f), lane_cost, ceiling + work.highest - gaps.first());
        best = hn::Max(best, column_best);
        before = here;
    }
    for (std::size_t at = 0; at < carried_cells; at += lanes, carry = hn::Sub(carry, extend)) {
        hn::Store(hn::Max(hn::Load(d, before + at), carry), d, before + at);
    }
    return {.columns = columns, .best = highest_lane(best)};
}

template <class cell>
striped_result striped(const striped_work<cell>& work) {
    return work.scheme.gaps.extend == 1 ? sweep_columns<true>(work) : sweep_columns<false>(work);
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
