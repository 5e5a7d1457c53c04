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
void sweep_tracks(const interleaved_work& work, std::vector<high_stretch>& found) {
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
    step_profile<cell> profile(work.queries, work.scheme.matrix);
    // The score is that of the letters since the latest look.
    const auto note = [&](const encoded_query& query, std::uint32_t lane, int score) {
        const auto [target, end] = feeder.place_of(lane);
        const bool is_located = work.letters[target].size() >= query.least_located;
        const std::size_t begin = is_located ? end - std::min(end, tuning::letters_between_looks) : 0;
        found.push_back(
            {{query.index, target, score}, {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)}});
    };

    for (std::size_t step = 0; step < work.targets.length && !work.stop.stop_requested(); ++step) {
        const auto endings = feeder.step(letters.data());
        profile.load(letters.data());
        cell* state = states.data();
        for (std::size_t place = 0; place < work.queries.size(); ++place) {
            const encoded_query& query = work.queries[place];
            profile.with_rows(place, [&](auto scores) HWY_ATTR { rows.sweep(place, scores, state); });
            for (const track_ending ending : endings) {
                if (const int score = rows.finish(query, state + ending.lane); score >= query.floor) {
                    note(query, ending.lane, score);
                }
            }
            if constexpr (requires { rows.take_best(state); }) {
                const bool looks = (step + 1) % (tuning::letters_between_looks / step_columns) == 0;
                for (std::uint32_t lane = 0; looks && lane < lanes; ++lane) {
                    if (feeder.length_going_on(lane) < query.least_located) {
                        continue;
                    }
                    if (const int score = rows.take_best(state + lane); score >= query.floor) {
                        note(query, lane, score);
                    }
                }
            }
            state += state_cells(query);
        }
        rows.end_step(endings);
    }
}

template <template <bool> class recurrence>
void interleaved(const interleaved_work& work, std::vector<high_stretch>& found) {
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
