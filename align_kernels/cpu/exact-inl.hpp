// Gotoh's recurrence for the interleaved kernel. simd.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

template <class cell>
struct step_input {
    const cell* going_on;  ///< all bits set in the lanes whose target did not end in the step before
    std::span<const encoded_query> queries;
    gap_costs gaps;
    cell exact_below;
};

/// One step of one query. `state` holds the best score, then H and E for each row.
///
/// With `watched`, the best score is kept exactly only from the query's floor up, which saves one operation in nine.
/// A cell opens a gap that leaves the step's last column at most `slack` lower, so one look at E tells whether a row
/// can hold a new best. Returns the number of rows that could.
template <bool unit_extend, bool watched, class cell, class query_rows>
HWY_INLINE std::size_t sweep_rows(const step_input<cell>& in, std::size_t place, query_rows rows,
                                  cell* HWY_RESTRICT state) {
    const hn::ScalableTag<cell> d;
    using vector = hn::Vec<decltype(d)>;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    const vector open = hn::Set(d, narrow<cell>(in.gaps.first()));
    const vector extend = hn::Set(d, narrow<cell>(in.gaps.extend));
    const vector keep = hn::Load(d, in.going_on);
    const auto alarm_for = [&](vector best) HWY_ATTR {
        const auto slack = narrow<cell>(in.gaps.open + std::int64_t{step_columns} * in.gaps.extend);
        const vector known = hn::Max(best, hn::Set(d, narrow<cell>(in.queries[place].floor - 1)));
        return hn::IfThenElse(hn::Lt(best, hn::Set(d, in.exact_below)), hn::Sub(known, hn::Set(d, slack)),
                              hn::Set(d, std::numeric_limits<cell>::max()));
    };

    vectors<vector, step_columns> above;
    vectors<vector, step_columns> f;
    // As a loop, this makes GCC keep `above` in memory.
    HWY_UNROLL(8)
    for (std::size_t c = 0; c < step_columns; ++c) {
        above[c] = f[c] = hn::Zero(d);
    }
    vector best = hn::And(hn::Load(d, state), keep);
    vector alarm = alarm_for(best);
    std::size_t alarms = 0;
    vector next_diagonal = hn::Zero(d);
    cell* row = state + lanes;
    for (std::size_t i = 0; i < rows.all.size(); ++i) {
        const auto scores = rows[i];
        vector matched = hn::Add(next_diagonal, scores(0));
        next_diagonal = hn::And(hn::Load(d, row), keep);
        vector e = hn::And(hn::Load(d, row + lanes), keep);
        HWY_UNROLL(8)
        for (std::size_t c = 0; c < step_columns; ++c) {
            if constexpr (!watched) {
                best = hn::Max(best, matched);
            }
            const vector own = matched;
            if (c + 1 < step_columns) {
                matched = hn::Add(above[c], scores(c + 1));
            }
            const vector h = hn::Max(hn::Max(own, f[c]), e);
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

/// The same step where no cell can hold enough to pay for a gap, as with --ungapped.
template <class cell, class query_rows>
HWY_INLINE void sweep_diagonals(const step_input<cell>& in, query_rows rows, cell* HWY_RESTRICT state) {
    const hn::ScalableTag<cell> d;
    using vector = hn::Vec<decltype(d)>;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    const vector keep = hn::Load(d, in.going_on);
    vectors<vector, step_columns> diagonal;
    HWY_UNROLL(8)
    for (std::size_t c = 0; c < step_columns; ++c) {
        diagonal[c] = hn::Zero(d);
    }
    vector best = hn::And(hn::Load(d, state), keep);
    cell* row = state + lanes;
    for (std::size_t i = 0; i < rows.all.size(); ++i, row += 2 * lanes) {
        const auto scores = rows[i];
        vector left = hn::And(hn::Load(d, row), keep);
        vector row_best = hn::Zero(d);  // so that a row need not wait for the one before
        HWY_UNROLL(8)
        for (std::size_t c = 0; c < step_columns; ++c) {
            const vector h = hn::Max(hn::Add(diagonal[c], scores(c)), hn::Zero(d));
            row_best = c == 0 ? h : hn::Max(row_best, h);
            diagonal[c] = left;
            left = h;
        }
        hn::Store(left, d, row);
        best = hn::Max(best, row_best);
    }
    hn::Store(best, d, state);
}

template <bool unit_extend, class cell_type>
class exact_rows {
public:
    using cell = cell_type;

    explicit exact_rows(const interleaved_work& work)
        : going_on_(step_profile<cell>::lanes),
          in_{going_on_.data(), work.queries, work.scheme.gaps, narrow<cell>(exact_below<cell>(work.range))},
          unwatched_steps_(work.queries.size()) {}

    /// A step itself clears the lanes whose targets have just begun.
    void clear(const encoded_query& /*query*/, cell* /*state*/) const {}
    [[nodiscard]] int finish(const encoded_query& /*query*/, const cell* state) const { return *state; }

    void end_step(std::span<const track_ending> endings) {
        std::ranges::fill(going_on_, -1);
        for (const track_ending ending : endings) {
            going_on_[ending.lane] = 0;
        }
    }

    /// Alarms cost a mispredicted branch each, so after a step with many the query goes unwatched for a while.
    template <class query_rows>
    HWY_INLINE void sweep(std::size_t place, query_rows rows, cell* state) {
        constexpr std::size_t rows_per_alarm = 6;
        if (in_.gaps.first() >= std::numeric_limits<cell>::max()) {
            sweep_diagonals(in_, rows, state);
        } else if (unwatched_steps_[place] > 0) {
            --unwatched_steps_[place];
            sweep_rows<unit_extend, false>(in_, place, rows, state);
        } else if (sweep_rows<unit_extend, true>(in_, place, rows, state) * rows_per_alarm > rows.all.size()) {
            unwatched_steps_[place] = 16;
        }
    }

private:
    aligned_vector<cell> going_on_;
    step_input<cell> in_;
    std::vector<int> unwatched_steps_;
};

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
