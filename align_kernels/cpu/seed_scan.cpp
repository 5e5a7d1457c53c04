#include "align_kernels/cpu/seed_scan.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "align_kernels/cpu/lead_ins.hpp"
#include "align_kernels/cpu/tuning.hpp"
#include "align_kernels/ladder/bound.hpp"

namespace swsearch::cpu {

std::optional<std::vector<box>> find_seeds(const seed_search& search, const simd_kernels& simd, thread_pool& threads,
                                           const std::stop_token& stop) {
    const gap_costs gaps = search.rows.scheme().gaps;
    const score_range range = search.rows.range();
    if (std::max({range.highest, -range.lowest, search.floor + gaps.extend}) > INT8_MAX ||
        search.floor <= bound_slack(gaps, 2) + gaps.open) {
        return std::nullopt;
    }
    // The bound falls more slowly than exact scores do.
    const std::size_t warm_up =
        divide_up(usual_wall(search.rows, search.columns, search.floor, simd) * 3 / 2, seed_search::granule) *
        seed_search::granule;
    if (warm_up > seed_search::longest_warm_up) {
        return std::nullopt;
    }
    const std::size_t lanes = simd.vector_bytes;
    const equal_runs strips(search.rows.size(), std::max(tuning::seed_block_rows, 6 * warm_up));
    const std::size_t columns = search.columns.size() - seed_search::lead;
    const std::size_t groups = divide_up(columns, lanes * tuning::seed_block_columns);
    const equal_runs pieces(search.columns.size(),
                            divide_up(columns, groups * lanes * seed_search::granule) * seed_search::granule);
    std::vector<box> all;
    std::mutex results;
    std::atomic<bool> is_full = false;
    threads.for_each(strips.count * groups, [&](std::size_t job) {
        if (is_full || stop.stop_requested()) {
            return;
        }
        std::vector<std::size_t> first_columns(lanes);
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            first_columns[lane] = pieces.begin(job % groups * lanes + lane);
        }
        std::vector<box> found;
        simd.seeds({search, warm_up, strips.begin(job / groups), strips.length, first_columns, pieces.length}, found);
        const std::scoped_lock lock(results);
        all.insert(all.end(), found.begin(), found.end());
        is_full = all.size() > seed_search::most_seeds;
    });
    return is_full ? std::nullopt : std::optional(std::move(all));
}

}  // namespace swsearch::cpu
