#include "align_kernels/cpu/cpu_scanner.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <mutex>
#include <utility>

#include "align_kernels/cpu/job_plan.hpp"
#include "align_kernels/cpu/lead_ins.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/seed_scan.hpp"
#include "align_kernels/cpu/tuning.hpp"
#include "align_kernels/ladder/bound.hpp"

namespace swsearch::cpu {
namespace {

/// A thread's aligner, and the index of its query.
struct latest_aligner {
    std::optional<pair_aligner> aligner;
    std::size_t query = 0;
};

class cpu_back_end final : public back_end {
public:
    cpu_back_end(const simd_kernels& simd, thread_pool& threads) : simd_(simd), threads_(threads) {}

    [[nodiscard]] traits describe() const override {
        return {.pieces = {.length = tuning::piece_letters, .group = simd_.vector_bytes},
                .most_rescored = tuning::most_rescored,
                .speed = tuning::scan_speed * threads_.size()};
    }

    [[nodiscard]] std::vector<rung> rungs(const pass_input& input) const override {
        const gap_costs gaps = input.scheme().gaps;
        const score_range range = input.range;
        std::vector<rung> all;
        // Cells that two good letters overflow would only be wasted.
        if (const int limit = exact_below<std::int8_t>(range); limit > 2 * range.highest) {
            // The bounding kernel keeps everything `open` lower.
            if (gaps.open - std::min(0, range.lowest) <= INT8_MAX && 2 * gaps.extend <= INT8_MAX) {
                all.push_back({8, true, limit + gaps.open, bound_slack(gaps, sample_distance(gaps))});
            }
            all.push_back({8, false, limit});
        }
        if (const int limit = exact_below<std::int16_t>(range); limit > 2 * range.highest) {
            all.push_back({16, false, limit});
        }
        all.push_back({32, false, INT64_MAX});
        return all;
    }

    [[nodiscard]] int score_sample(const profile& query, std::string_view target) const override {
        return pair_aligner(query, simd_).score(target);
    }

    void shorten(std::span<lead_in> leads) const override {
        const std::vector<std::span<lead_in>> lists = lead_ins_by_query(leads, tuning::least_shortened_span);
        threads_.for_each(lists.size(), [&](std::size_t index) { shorten_lead_ins(lists[index], simd_); });
    }

    std::optional<std::vector<box>> find_seeds(const seed_search& work, const std::stop_token& stop) override {
        return cpu::find_seeds(work, simd_, threads_, stop);
    }

    [[nodiscard]] std::vector<scored_alignment> align_best(const profile& query, std::string_view target,
                                                           std::span<const box> seeds, int floor,
                                                           const std::stop_token& stop) const override {
        return pair_aligner(query, simd_).align_all(target, INT_MAX, {.least_score = floor, .most = 1}, stop, seeds);
    }

    pass_result run(const pass& work, const std::stop_token& stop) override {
        pass_result result;
        std::vector<pair_grid> grids(work.grids.begin(), work.grids.end());
        if (work.step.bits == 8 && work.is_first) {
            result.untried = {split_off_related(work, grids.front(), stop)};
            const auto has_no_queries = [](const pair_grid& grid) { return grid.queries.empty(); };
            std::erase_if(grids, has_no_queries);
            std::erase_if(result.untried, has_no_queries);
        }
        std::vector<std::vector<std::uint8_t>> codes(work.input.queries.size());
        std::vector<encoded_query> queries(codes.size());
        for (const pair_grid& grid : grids) {
            for (const std::uint32_t query : grid.queries) {
                const profile& source = work.input.queries[query];
                codes[query] = source.scheme().matrix.encode(source.letters());
                queries[query] = {query, &source, codes[query], work.threshold(query)};
                if (work.step.bounds) {
                    queries[query].least_located = 2 * (source.longest_span() + tuning::letters_between_looks);
                }
            }
        }
        const std::size_t lanes = work.step.bits == 32 ? 0 : simd_.vector_bytes * 8 / work.step.bits;
        const job_plan plan(grids, queries, work.input, {lanes, simd_.step_columns, threads_.size()});
        std::mutex results;
        with_aligners(plan.jobs().size(), [&](latest_aligner& latest, std::size_t index) {
            if (!stop.stop_requested()) {
                perform(work, plan.jobs()[index], latest, result, results, stop);
            }
        });
        return result;
    }

private:
    /// Calls work(aligner, i) for every i below `count`, in order. Each thread keeps its aligner from call to call.
    void with_aligners(std::size_t count, const auto& work) const {
        std::atomic<std::size_t> next = 0;
        threads_.for_each(std::min<std::size_t>(count, threads_.size()), [&](std::size_t /*thread*/) {
            latest_aligner latest;
            for (std::size_t index = next++; index < count; index = next++) {
                work(latest, index);
            }
        });
    }

    int score_pair(const pass_input& input, scored_pair pair, latest_aligner& latest,
                   const std::stop_token& stop) const {
        if (std::exchange(latest.query, pair.query) != pair.query || !latest.aligner) {
            latest.aligner.emplace(input.queries[pair.query], simd_);
        }
        return latest.aligner->score(input.pieces[pair.target], stop);
    }

    /// Among relatives, such as 16S genes, every pair overflows 8 bits. Queries that do so with each of three sample
    /// pieces leave `grid`.
    [[nodiscard]] pair_grid split_off_related(const pass& work, pair_grid& grid, const std::stop_token& stop) const {
        std::vector<char> overflows(work.input.queries.size());
        const auto sample = [&](latest_aligner& latest, std::size_t place) {
            const std::uint32_t query = grid.queries[place];
            overflows[query] = static_cast<char>(std::ranges::all_of(std::array{1U, 2U, 3U}, [&](std::size_t quarter) {
                const std::uint32_t piece = grid.pieces[grid.pieces.size() * quarter / 4];
                return score_pair(work.input, {query, piece, 0}, latest, stop) >= work.step.exact_below;
            }));
        };
        with_aligners(grid.pieces.size() < tuning::pieces_worth_sampling ? 0 : grid.queries.size(), sample);
        const auto is_related = [&](std::uint32_t query) { return overflows[query] != 0; };
        pair_grid related{.queries = {}, .pieces = grid.pieces};
        std::ranges::copy_if(grid.queries, std::back_inserter(related.queries), is_related);
        std::erase_if(grid.queries, is_related);
        return related;
    }

    void perform(const pass& work, const job& next, latest_aligner& latest, pass_result& result, std::mutex& results,
                 const std::stop_token& stop) const {
        if (next.targets == nullptr) {
            scored_pair pair{.query = next.queries.front().index, .target = next.piece, .score = 0};
            pair.score = score_pair(work.input, pair, latest, stop);
            const std::scoped_lock lock(results);
            work.settle(pair, result);
            return;
        }
        const interleaved_kernel kernel = work.step.bounds      ? simd_.bound8
                                          : work.step.bits == 8 ? simd_.exact8
                                                                : simd_.exact16;
        std::vector<high_stretch> found;
        kernel({work.input.scheme(), work.input.range, next.queries, *next.targets, work.input.pieces, stop}, found);
        const std::scoped_lock lock(results);
        for (const high_stretch& one : found) {
            if (one.letters.size() < work.input.pieces[one.target].size()) {
                result.located.push_back(one);
            } else {
                work.judge(one, result);
            }
        }
    }

    simd_kernels simd_;
    thread_pool& threads_;
};

}  // namespace

std::unique_ptr<scanner> make_scanner(const simd_kernels& simd, thread_pool& threads, bounding rule) {
    return make_ladder(std::make_unique<cpu_back_end>(simd, threads), rule);
}

}  // namespace swsearch::cpu
