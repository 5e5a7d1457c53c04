// The recurrence of bound.hpp for the interleaved kernel, in 8 bits. simd.cpp includes this once for each instruction
// set.
//
// Every value is kept `open` lower than it is. One saturating subtraction, in odd cells, then keeps W from falling
// below `open`, and with it H from falling below zero. Rows go in twos, an odd one and an even one, counted so that the
// last is even. Its odd cells are the samples.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

template <bool unit_extend>
class bound_rows {
public:
    using cell = std::int8_t;

    using vector = hn::Vec<hn::ScalableTag<cell>>;

    /// What a run of rows hands to the next, in one step.
    struct border {
        vectors<vector, step_columns> h;
        vectors<vector, step_columns> x;
        vector corner;  ///< H in the column before
    };

    explicit bound_rows(gap_costs gaps) : gaps_(gaps) {}
    explicit bound_rows(const interleaved_work& work) : gaps_(work.scheme.gaps) {}

    /// Sets the state of one lane, or of all, to that before a target: the best sample, then H and X for each row.
    void clear(const encoded_query& query, cell* state, std::size_t count = lanes) const {
        std::fill_n(state, count, 0);
        const auto zero = static_cast<cell>(-gaps_.open);
        for (std::size_t row = 0, rows = query.codes.size(); row < rows; ++row) {
            std::fill_n(state + (1 + 2 * row) * lanes, count, zero);
            std::fill_n(state + (2 + 2 * row) * lanes, count, 0);
        }
    }

    /// A lane's best sample since the latest call.
    [[nodiscard]] int take_best(cell* state) const { return std::exchange(*state, 0) + gaps_.open; }

    /// Takes the state of a lane whose target has ended. What a low score leaves behind is too little to matter.
    [[nodiscard]] int finish(const encoded_query& query, cell* state) const {
        const int best = take_best(state);
        if (best > low_score) {
            clear(query, state, 1);
        }
        return best;
    }

    void end_step(std::span<const track_ending> /*endings*/) const {}

    template <class query_rows>
    HWY_INLINE void sweep(std::size_t /*place*/, query_rows rows, cell* HWY_RESTRICT state) const {
        border above;  // NOLINT(*-member-init)
        fill(above, static_cast<cell>(-gaps_.open), 0);
        sweep_run<false>(rows, above, state);
    }

    static HWY_INLINE void fill(border& cells, cell h, cell x) {
        cells.corner = hn::Set(d, h);
        for (std::size_t c = 0; c < step_columns; ++c) {
            cells.h[c] = cells.corner;
            cells.x[c] = hn::Set(d, x);
        }
    }

    /// Only a query's first run may have an odd number of rows. Sums that do not saturate wrap, which is quicker.
    template <bool saturates, class query_rows>
    HWY_INLINE void sweep_run(query_rows rows, border& cells, cell* HWY_RESTRICT state) const {
        const vector open = hn::Set(d, static_cast<cell>(gaps_.open));
        const vector extend_twice = hn::Set(d, static_cast<cell>(2 * gaps_.extend));
        const auto add = [](vector a, vector b) HWY_ATTR { return saturates ? hn::SaturatedAdd(a, b) : hn::Add(a, b); };
        auto& above = cells.h;
        auto& x_above = cells.x;
        vector& next_diagonal = cells.corner;
        vector best = hn::Load(d, state);
        cell* row = state + lanes;
        const auto compute = [&](auto scores, auto parity) HWY_ATTR {
            vector matched = add(next_diagonal, scores(0));
            next_diagonal = hn::Load(d, row);
            vector x = hn::Load(d, row + lanes);
            HWY_UNROLL(8)
            for (std::size_t c = 0; c < step_columns; ++c) {
                const bool is_odd = (parity + c) % 2 == 1;
                // A lookup already gives the other port work.
                const bool compare = c % 2 == 0 && !query_rows::are_looked_up;
                const vector w = hn::Max(larger_by_comparison(compare, matched, x_above[c]), x);
                const vector own = matched;
                if (c + 1 < step_columns) {
                    matched = add(above[c], scores(c + 1));
                }
                above[c] = hn::Max(own, hn::Sub(w, open));
                x_above[c] = x = is_odd ? pay(w, extend_twice) : w;
                if (parity == 0 && c % sample_columns == sample_columns - 1) {
                    best = hn::Max(best, w);
                }
            }
            hn::Store(above[step_columns - 1], d, row);
            hn::Store(x, d, row + lanes);
            row += 2 * lanes;
        };
        if (rows.all.size() % 2 == 1) {
            compute(rows[0], std::integral_constant<std::size_t, 0>());
        }
        for (std::size_t i = rows.all.size() % 2; i != rows.all.size(); i += 2) {
            compute(rows[i], std::integral_constant<std::size_t, 1>());
            compute(rows[i + 1], std::integral_constant<std::size_t, 0>());
        }
        hn::Store(best, d, state);
    }

private:
    static constexpr int low_score = 80;
    static constexpr hn::ScalableTag<cell> d{};
    static constexpr std::size_t lanes = hn::MaxLanes(d);
    /// A cell is at most one row and the rest in columns from a sample.
    static constexpr std::size_t sample_columns = sample_distance({.open = 0, .extend = unit_extend ? 1 : 2});

    gap_costs gaps_;
};

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
