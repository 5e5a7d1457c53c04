// The arithmetic that the CPU kernels share. simd.cpp includes this once for each instruction set.
//
// Cells are signed and H, E and F never fall below zero. That leaves half of the range unused, but only one operation
// in the recurrence has to saturate, and plain sums run on more execution ports than saturating ones.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Not std::array, whose members are compiled for the baseline instruction set and so cannot construct NEON vectors.
template <class vector, std::size_t count>
using vectors = vector[count];  // NOLINT(modernize-avoid-c-arrays)

/// max(value - cost, 0), for operands that are not negative.
template <class vector>
HWY_INLINE vector pay(vector value, vector cost) {
    const hn::DFromV<vector> d;
    if constexpr (sizeof(hn::TFromV<vector>) == 4) {
        return hn::Max(hn::Sub(value, cost), hn::Zero(d));
    } else {
        const hn::RebindToUnsigned<decltype(d)> du;
        return hn::BitCast(d, hn::SaturatedSub(hn::BitCast(du, value), hn::BitCast(du, cost)));
    }
}

/// The better of extending a gap and opening one.
template <class vector>
HWY_INLINE vector gap(vector run, vector extend, vector opened) {
    return hn::Max(hn::Sub(run, extend), opened);
}

/// The same. Intel's AVX-512 has one port for maxima, and comparing instead gives work to the other.
template <bool unit_extend, class vector>
HWY_INLINE vector gap_by_comparison(vector run, vector extend, vector opened) {
    if constexpr (HWY_TARGET != HWY_AVX3) {
        return gap(run, extend, opened);
    } else {
        const vector extended = hn::Sub(run, extend);
        return hn::IfThenElse(hn::Gt(unit_extend ? run : extended, opened), extended, opened);
    }
}

/// The larger of the two, likewise by comparing if `compare`.
template <class vector>
HWY_INLINE vector larger_by_comparison(bool compare, vector a, vector b) {
    return HWY_TARGET == HWY_AVX3 && compare ? hn::IfThenElse(hn::Gt(a, b), a, b) : hn::Max(a, b);
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
