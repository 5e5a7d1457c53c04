// The kernel for many targets at once. simd.cpp includes this once for each instruction set.
//
// Each lane runs along its own track of targets. A step holds a few columns in registers and goes down all rows:
//
//               previous step   column 0 ... step_columns - 1
//     row i - 1     diagonal  |  above[0] ... above[last]       a gap state comes down each column
//     row i         H, gap    |  ──▶ one runs along the row ──▶ stored back to the row's H and gap state
//
// The recurrence is in exact-inl.hpp or bound-inl.hpp. In both, the next column takes its diagonal from above[c] before
// the new H is made, so that the two can have one register.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

template <class recurrence>
void sweep_tracks(const interleaved_work& work, std::vector<scored_pair>& found) {
    using cell = typename recurrence::cell;
    constexpr std::size_t lanes = step_profile<cell>::lanes;
    const auto state_cells = [](const encoded_query& query) { return (1 + 2 * query.codes.size()) * lanes; };
    std::size_t cells = 0;
    for (const encoded_query& query : work.queries) {
        cells += state_cells(query);
    }
    aligned_vector<cell> states(cells);
    recurrence rows(work);
    for (cell* state = states.data(); const encoded_query& query : work.queries) {
        rows.clear(query, std::exchange(state, state + state_cells(query)));
    }
    std::array<std::uint8_t, lanes * step_columns> letters{};
    track_feeder<lanes, step_columns> feeder(work);
    step_profile<cell> profile(work);

    for (std::size_t step = 0; step < work.targets.length && !work.stop.stop_requested(); ++step) {
        const auto endings = feeder.step(letters.data());
        profile.load(letters.data());
        cell* state = states.data();
        for (std::size_t place = 0; place < work.queries.size(); ++place) {
            const encoded_query& query = work.queries[place];
            profile.with_rows(place, [&](auto scores) HWY_ATTR { rows.sweep(place, scores, state); });
            for (const auto [lane, target] : endings) {
                if (const int score = rows.finish(query, state + lane); score >= query.floor) {
                    found.push_back({.query = query.index, .target = target, .score = score});
                }
            }
            state += state_cells(query);
        }
        rows.end_step(endings);
    }
}

template <template <bool> class recurrence>
void interleaved(const interleaved_work& work, std::vector<scored_pair>& found) {
    if (work.scheme.gaps.extend == 1) {
        sweep_tracks<recurrence<true>>(work, found);
    } else {
        sweep_tracks<recurrence<false>>(work, found);
    }
}

/// Only gap_by_comparison gains from a unit extension, so the other instruction sets compile one kernel for both.
template <bool unit_extend>
using exact_rows8 = exact_rows<unit_extend && HWY_TARGET == HWY_AVX3, std::int8_t>;
template <bool unit_extend>
using exact_rows16 = exact_rows<unit_extend && HWY_TARGET == HWY_AVX3, std::int16_t>;

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
