// The kernel for the blocks of seeds.hpp, one in each lane. simd.cpp includes this once for each instruction set.
//
// It computes the bound in 8 bits. Sums saturate, which lowers only scores above the floor.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

inline void sweep_for_seeds(const seed_work& work, std::vector<box>& found) {
    using recurrence = bound_rows<false>;
    using cell = recurrence::cell;
    constexpr std::size_t lanes = step_profile<cell>::lanes;
    constexpr std::size_t side = seed_search::granule;
    // A run of rows has its best sample, and then H and X for each row.
    constexpr std::size_t run_cells = (1 + 2 * side) * lanes;
    const scoring_scheme& scheme = work.search.rows.scheme();
    const std::size_t top = work.first_row - work.warm_up;
    const std::vector<std::uint8_t> codes =
        scheme.matrix.encode(work.search.rows.letters().substr(top, work.warm_up + work.rows));
    const std::size_t runs = codes.size() / side;
    // The recurrence keeps values `open` lower, and X does not hold a gap's opening yet.
    const auto raised_h = static_cast<cell>(work.search.floor - 1 - scheme.gaps.open);
    const auto raised_x = static_cast<cell>(work.search.floor - 1 + scheme.gaps.extend);
    const int threshold = work.search.floor - bound_slack(scheme.gaps, 2) - scheme.gaps.open;

    aligned_vector<cell> state(runs * run_cells);
    for (std::size_t row = 0; row < codes.size(); ++row) {
        cell* const own = &state[row / side * run_cells + (1 + 2 * (row % side)) * lanes];
        std::fill_n(std::fill_n(own, lanes, raised_h), lanes, raised_x);
    }
    const encoded_query query{.index = 0, .source = &work.search.rows, .codes = codes, .floor = 0};
    step_profile<cell> profile({&query, 1}, scheme.matrix);
    const recurrence rows(scheme.gaps);
    std::array<std::uint8_t, lanes * step_columns> letters{};
    for (std::size_t done = 0; done < work.warm_up + work.columns; done += side) {
        for (std::size_t column = done; column < done + side; column += step_columns) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                std::copy_n(&work.search.columns[work.first_columns[lane] - work.warm_up + column], step_columns,
                            &letters[lane * step_columns]);
            }
            profile.load(letters.data());
            recurrence::border above;  // NOLINT(*-member-init)
            recurrence::fill(above, raised_h, raised_x);
            for (std::size_t run = 0; run < runs; ++run) {
                rows.sweep_run<true>(profile.rows_of(std::span(codes).subspan(run * side, side)), above,
                                     &state[run * run_cells]);
            }
        }
        for (std::size_t run = work.warm_up / side; run < runs; ++run) {
            const std::span best(&state[run * run_cells], lanes);
            const bool is_high = done >= work.warm_up && std::ranges::max(best) >= threshold;
            for (std::size_t lane = 0; is_high && lane < lanes; ++lane) {
                if (const std::size_t left = work.first_columns[lane] - work.warm_up + done; best[lane] >= threshold) {
                    found.push_back({top + run * side, top + (run + 1) * side, left, left + side});
                }
            }
            std::ranges::fill(best, 0);
        }
    }
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
