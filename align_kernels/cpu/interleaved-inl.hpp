// The kernel for many targets at once. simd.cpp includes this once for each instruction set.
//
// Each lane runs along its own track of targets. A step holds a few columns in registers and goes down all rows:
//
//               previous step   column 0 ... step_columns - 1
//     row i - 1     diagonal  |  above[0] ... above[last]       f[c] comes down each column
//     row i         h[i] e[i] |  ──▶ e runs along the row ──▶   stored back to h[i] and e[i]

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

template <class cell>
struct step_input {
    const cell* profile;
    const cell* going_on;  ///< all bits set in the lanes whose target did not end in the step before
    gap_costs gaps;
    cell exact_below;
};

/// One step of one query. `state` holds the best score, then H and E for each row.
///
/// With `watched`, the best score is kept exactly only from the query's floor up, which saves one operation in nine.
/// A cell opens a gap that leaves the step's last column at most `slack` lower, so one look at E tells whether a row
/// can hold a new best. Returns the number of rows that could.
template <bool unit_extend, bool watched, class cell>
HWY_INLINE std::size_t sweep_rows(const encoded_query& query, const step_input<cell>& in, cell* HWY_RESTRICT state) {
    const hn::ScalableTag<cell> d;
    using vector = hn::Vec<decltype(d)>;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    const cell* HWY_RESTRICT profile = in.profile;
    const vector open = hn::Set(d, narrow<cell>(in.gaps.first()));
    const vector extend = hn::Set(d, narrow<cell>(in.gaps.extend));
    const vector keep = hn::Load(d, in.going_on);
    const auto alarm_for = [&](vector best) HWY_ATTR {
        const auto slack = narrow<cell>(in.gaps.open + std::int64_t{step_columns} * in.gaps.extend);
        const vector known = hn::Max(best, hn::Set(d, narrow<cell>(query.floor - 1)));
        return hn::IfThenElse(hn::Lt(best, hn::Set(d, in.exact_below)), hn::Sub(known, hn::Set(d, slack)),
                              hn::Set(d, std::numeric_limits<cell>::max()));
    };

    vectors<vector, step_columns> above;
    vectors<vector, step_columns> f;
    for (std::size_t c = 0; c < step_columns; ++c) {
        above[c] = f[c] = hn::Zero(d);
    }
    vector best = hn::And(hn::Load(d, state), keep);
    vector alarm = alarm_for(best);
    std::size_t alarms = 0;
    vector next_diagonal = hn::Zero(d);
    cell* row = state + lanes;
    for (const std::uint8_t code : query.codes) {
        const cell* scores = profile + code * step_columns * lanes;
        vector matched = hn::Add(next_diagonal, hn::Load(d, scores));
        next_diagonal = hn::And(hn::Load(d, row), keep);
        vector e = hn::And(hn::Load(d, row + lanes), keep);
        HWY_UNROLL(8)
        for (std::size_t c = 0; c < step_columns; ++c) {
            if constexpr (!watched) {
                best = hn::Max(best, matched);
            }
            const vector h = hn::Max(hn::Max(matched, f[c]), e);
            if (c + 1 < step_columns) {
                matched = hn::Add(above[c], hn::Load(d, scores + (c + 1) * lanes));
            }
            above[c] = h;
            const vector opened = pay(h, open);
            e = gap(e, extend, opened);
            // Three in four balances the ports.
            f[c] = c % 4 == 3 ? gap(f[c], extend, opened) : gap_by_comparison<unit_extend>(f[c], extend, opened);
        }
        hn::Store(above[step_columns - 1], d, row);
        hn::Store(e, d, row + lanes);
        row += 2 * lanes;
        if (watched && HWY_UNLIKELY(!hn::AllFalse(d, hn::Gt(e, alarm)))) {
            for (const vector& h : above) {
                best = hn::Max(best, h);
            }
            alarm = alarm_for(best);
            ++alarms;
        }
    }
    hn::Store(best, d, state);
    return alarms;
}

/// Alarms cost a mispredicted branch each, so after a step with many the query goes unwatched for a while.
template <bool unit_extend, class cell>
HWY_INLINE void sweep_query(const encoded_query& query, const step_input<cell>& in, cell* state, int& unwatched_steps) {
    constexpr std::size_t rows_per_alarm = 6;
    if (unwatched_steps > 0) {
        --unwatched_steps;
        sweep_rows<unit_extend, false>(query, in, state);
    } else if (sweep_rows<unit_extend, true>(query, in, state) * rows_per_alarm > query.codes.size()) {
        unwatched_steps = 16;
    }
}

template <class cell>
void interleaved(const interleaved_work& work, std::vector<scored_pair>& found) {
    constexpr std::size_t lanes = step_profile<cell>::lanes;
    const auto state_cells = [](const encoded_query& query) { return (1 + 2 * query.codes.size()) * lanes; };
    std::size_t cells = 0;
    for (const encoded_query& query : work.queries) {
        cells += state_cells(query);
    }
    aligned_vector<cell> states(cells);
    std::vector<int> unwatched_steps(work.queries.size());
    aligned_vector<cell> going_on(lanes);
    std::array<std::uint8_t, lanes * step_columns> letters{};
    track_feeder<lanes, step_columns> feeder(work);
    step_profile<cell> profile(work.scheme.matrix);
    const step_input<cell> in{.profile = profile.scores(),
                              .going_on = going_on.data(),
                              .gaps = work.scheme.gaps,
                              .exact_below = narrow<cell>(exact_below<cell>(work.scheme.matrix))};

    for (std::size_t step = 0; step < work.targets.length; ++step) {
        const auto endings = feeder.step(letters.data());
        profile.load(letters.data());
        cell* state = states.data();
        int* unwatched = unwatched_steps.data();
        for (const encoded_query& query : work.queries) {
            if (in.gaps.extend == 1) {
                sweep_query<true>(query, in, state, *unwatched++);
            } else {
                sweep_query<false>(query, in, state, *unwatched++);
            }
            for (const auto [lane, target] : endings) {
                if (state[lane] >= query.floor) {
                    found.push_back({.query = query.index, .target = target, .score = state[lane]});
                }
            }
            state += state_cells(query);
        }
        std::fill_n(going_on.data(), lanes, cell{-1});
        for (const auto ending : endings) {
            going_on[ending.lane] = 0;
        }
    }
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
