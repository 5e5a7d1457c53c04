#include "align_kernels/cuda/gpu_scanner.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "align_kernels/cpu/lead_ins.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cuda/grid_sweeper.hpp"
#include "align_kernels/cuda/pair_plan.hpp"
#include "align_kernels/cuda/piece_store.hpp"
#include "align_kernels/cuda/seed_sweeper.hpp"
#include "align_kernels/cuda/tuning.hpp"

namespace swsearch::cuda {
namespace {

/// The kernel for pairs indexes its arrays with 32 bits.
constexpr std::size_t most_pair_bytes = std::size_t{1} << 30U;

/// The least grid that holds them all.
pair_grid hull_of(const pass& work) {
    pair_grid hull;
    std::vector<bool> has_piece(work.input.pieces.size());
    for (const pair_grid& grid : work.grids) {
        hull.queries.insert(hull.queries.end(), grid.queries.begin(), grid.queries.end());
        for (const std::uint32_t piece : grid.pieces) {
            if (!has_piece[piece]) {
                has_piece[piece] = true;
                hull.pieces.push_back(piece);
            }
        }
    }
    return hull;
}

template <class function>
void for_each_pair(const pass& work, function visit) {
    for (const pair_grid& grid : work.grids) {
        for (const std::uint32_t query : grid.queries) {
            for (const std::uint32_t piece : grid.pieces) {
                visit(scored_pair{.query = query, .target = piece, .score = 0});
            }
        }
    }
}

/// Drops what a sweep of the hull found beside the pass's pairs.
void keep_own_pairs(const pass& work, pass_result& result) {
    const auto place = [&](scored_pair pair) { return pair.query * work.input.pieces.size() + pair.target; };
    std::vector<bool> is_own(work.input.queries.size() * work.input.pieces.size());
    for_each_pair(work, [&](scored_pair pair) { is_own[place(pair)] = true; });
    for (std::vector<scored_pair>* pairs : {&result.settled, &result.unsure}) {
        std::erase_if(*pairs, [&](scored_pair pair) { return !is_own[place(pair)]; });
    }
}

bool is_quicker_on_host(const pass& work) {
    std::size_t cells = 0;
    std::size_t longest = 0;
    for_each_pair(work, [&](scored_pair pair) {
        const std::size_t columns = work.input.pieces[pair.target].size();
        cells += tuning::host_cells_for_a_pair + work.input.queries[pair.query].size() * columns;
        longest = std::max(longest, columns);
    });
    return cells <= tuning::host_cells_in_a_turn + tuning::host_cells_in_a_step * longest;
}

class gpu_back_end final : public back_end {
public:
    gpu_back_end(cudaStream_t stream, const gpu_options& options, std::shared_ptr<piece_store> store)
        : space_(stream, inspect_card(options), options.memory_bytes),
          precision_(space_.card(), options.cells),
          store_(std::move(store)),
          uses_host_(options.uses_host),
          may_poll_(options.may_poll) {}

    [[nodiscard]] traits describe() const override {
        return {.pieces = {.length = tuning::piece_letters, .group = block_warps(0), .busy_pairs = tuning::busy_pairs},
                .most_rescored = tuning::most_rescored,
                .speed = tuning::scan_speed,
                .keeps_pieces = store_ != nullptr};
    }

    [[nodiscard]] std::vector<rung> rungs(const pass_input& input) const override { return precision_.rungs(input); }

    [[nodiscard]] int score_sample(const profile& query, std::string_view target) const override {
        return cpu::pair_aligner(query, simd_).score(target);
    }

    void shorten(std::span<lead_in> leads) const override {
        for (const std::span<lead_in> list : cpu::lead_ins_by_query(leads, tuning::least_shortened_span)) {
            cpu::shorten_lead_ins(list, simd_);
        }
    }

    std::optional<std::vector<box>> find_seeds(const seed_search& work, const std::stop_token& stop) override {
        const std::optional<sweep_variant> variant = precision_.seed_variant(work.rows.scheme());
        if (!variant) {
            return std::nullopt;
        }
        // A lane's first look that counts has up to a granule of the warm-up.
        const std::size_t warm_up = cpu::usual_wall(work.rows, work.columns, work.floor, simd_) + seed_search::granule;
        return warm_up > seed_search::longest_warm_up ? std::nullopt
                                                      : cuda::find_seeds(space_, work, *variant, warm_up, stop);
    }

    [[nodiscard]] std::vector<scored_alignment> align_best(const profile& query, std::string_view target,
                                                           std::span<const box> seeds, int floor,
                                                           const std::stop_token& stop) const override {
        return cpu::pair_aligner(query, simd_)
            .align_all(target, INT_MAX, {.least_score = floor, .most = 1}, stop, seeds);
    }

    void load(const pass& work) override {
        sweeper_.reset();
        // Whoever asks for one query in a kept database counts milliseconds.
        space_.set_polling(may_poll_ && work.input.lasting != nullptr && work.input.queries.size() == 1);
        is_for_host_ = uses_host_ && !work.is_first && is_quicker_on_host(work);
        if (is_for_host_) {
            return;
        }
        pair_grid hull = work.is_first ? work.grids.front() : hull_of(work);
        if (!is_cheaper_by_pairs(work, hull)) {
            sweeper_.emplace(space_, work, std::move(hull),
                             precision_.variants(work.input.scheme(), work.step.bits, work.step.bounds),
                             store_ && work.is_first ? store_->fetch(work.input, space_) : kept_tracks{});
        }
    }

    pass_result run(const pass& work, const std::stop_token& stop) override {
        if (!sweeper_) {
            return is_for_host_ ? score_on_host(work) : score_by_pairs(work, stop);
        }
        pass_result result = sweeper_->run(stop);
        if (work.grids.size() > 1) {
            keep_own_pairs(work, result);
        }
        return result;
    }

private:
    [[nodiscard]] bool is_cheaper_by_pairs(const pass& work, const pair_grid& hull) const {
        // A sweep gives a pair one warp however long its query is, and the other kernel one for every 512 rows.
        const auto is_long = [&](std::uint32_t query) {
            return work.input.queries[query].size() >= tuning::tall_query;
        };
        if (work.is_first && (hull.pieces.size() * hull.queries.size() >= tuning::busy_pieces ||
                              std::ranges::none_of(hull.queries, is_long))) {
            return false;
        }
        double cells = 0;
        std::size_t largest = 0;
        for_each_pair(work, [&](scored_pair pair) {
            const std::size_t rows = work.input.queries[pair.query].size();
            const std::size_t columns = work.input.pieces[pair.target].size();
            cells += pair_plan::padded_cells(rows, columns);
            const std::size_t row_bytes =
                work.input.queries[pair.query].has_own_rows() ? tuning::bytes_per_own_row : tuning::bytes_per_row;
            largest = std::max(largest, row_bytes * rows + tuning::bytes_per_column * columns);
        });
        const double sweep =
            static_cast<double>(hull.cells(work.input)) * (work.step.bits == 32 ? tuning::wide_cell_cost : 1);
        return 2 * largest < pair_memory() &&
               (hull.pieces.size() < tuning::busy_pieces || cells * tuning::pair_cell_cost < sweep);
    }

    [[nodiscard]] std::size_t pair_memory() const { return std::min(space_.memory_limit(), most_pair_bytes); }

    [[nodiscard]] pass_result score_on_host(const pass& work) const {
        pass_result result;
        for (const pair_grid& grid : work.grids) {
            for (const std::uint32_t query : grid.queries) {
                cpu::pair_aligner aligner(work.input.queries[query], simd_);
                for (const std::uint32_t piece : grid.pieces) {
                    work.settle({.query = query, .target = piece, .score = aligner.score(work.input.pieces[piece])},
                                result);
                }
            }
        }
        return result;
    }

    pass_result score_by_pairs(const pass& work, const std::stop_token& stop) {
        std::vector<std::vector<scored_pair>> lists(1);
        for_each_pair(work, [&](scored_pair pair) { lists.front().push_back(pair); });
        pass_result result;
        while (!lists.empty() && !stop.stop_requested()) {
            const pair_plan plan(work.input, std::move(lists.back()));
            lists.pop_back();
            const std::vector<scored_pair>& pairs = plan.pairs();
            if (plan.map().end > pair_memory() && pairs.size() > 1) {
                const auto middle = pairs.begin() + std::ssize(pairs) / 2;
                lists.emplace_back(pairs.begin(), middle);
                lists.emplace_back(middle, pairs.end());
                continue;
            }
            space_.upload(plan.map().end, plan.map().edges, [&](std::byte* host) { plan.stage(host); });
            space_.launch(pair_kernel(plan.table_kind()),
                          std::min<std::size_t>(plan.useful_blocks(), space_.card().multiprocessors),
                          pair_warps * warp_lanes, plan.arguments(space_.device()));
            space_.read_each<std::int32_t>(
                plan.map().scores, pairs.size(), [&, next = pairs.begin()](int score) mutable {
                    work.settle({.query = next->query, .target = next->target, .score = score}, result);
                    ++next;
                });
        }
        return result;
    }

    workspace space_;
    precision precision_;
    std::shared_ptr<piece_store> store_;  ///< may be null
    bool uses_host_;
    bool may_poll_;
    cpu::simd_kernels simd_ = cpu::supported_kernels().front();
    bool is_for_host_ = false;             ///< the pass that is loaded
    std::optional<grid_sweeper> sweeper_;  ///< of the pass that is loaded, unless it goes by pairs
};

}  // namespace

std::unique_ptr<scanner> make_scanner(CUstream_st* stream, const gpu_options& options, bounding rule,
                                      std::shared_ptr<piece_store> store) {
    return make_ladder(std::make_unique<gpu_back_end>(stream, options, std::move(store)), rule);
}

}  // namespace swsearch::cuda
