#include "align_kernels/cuda/grid_sweeper.hpp"

#include <fmt/format.h>

#include <utility>

#include "align_kernels/cuda/staging.hpp"

namespace swsearch::cuda {
namespace {

/// The kernels index the score matrix with 32 bits.
constexpr std::size_t most_pairs = std::size_t{1} << 30U;
constexpr unsigned small_block = 1024;

}  // namespace

grid_sweeper::grid_sweeper(workspace& space, const pass& work, pair_grid grid, std::vector<sweep_variant> variants,
                           kept_tracks kept)
    : space_(space), work_(work), variants_(std::move(variants)), kept_(kept) {
    waiting_.push_back(std::move(grid));
    upload_next();
}

pass_result grid_sweeper::run(const std::stop_token& stop) {
    for (pass_result result;; upload_next()) {
        launch();
        read(result);
        if (waiting_.empty() || stop.stop_requested()) {
            return result;
        }
    }
}

void grid_sweeper::upload_next() {
    while (true) {
        plan_.emplace(
            work_, std::move(waiting_.back()), variants_,
            pass_limits{.multiprocessors = space_.card().multiprocessors, .memory_bytes = space_.memory_limit()},
            kept_);
        waiting_.pop_back();
        if (plan_->map().end <= space_.memory_limit() && plan_->pairs() <= most_pairs) {
            break;
        }
        // Kept tracks cannot be split, and may be wider than those of this grid alone.
        if (std::exchange(kept_, {}).layout != nullptr) {
            waiting_.push_back(plan_->grid());
        } else {
            split(plan_->grid());
        }
    }
    space_.upload(plan_->map().end, plan_->map().scores, [this](std::byte* host) { plan_->stage(host); });
}

void grid_sweeper::split(pair_grid grid) {
    if (grid.pieces.size() == 1 && grid.queries.size() == 1) {
        throw std::runtime_error(
            fmt::format("a pair of {} and {} letters needs {} MB of GPU memory, and a task may use {} MB: "
                        "raise --gpu-memory or use --devices cpu",
                        work_.input.queries[grid.queries[0]].size(), work_.input.pieces[grid.pieces[0]].size(),
                        divide_up(plan_->map().end, 1U << 20U), space_.memory_limit() >> 20U));
    }
    // Whichever side takes more of the memory is halved.
    const memory_map& map = plan_->map();
    const bool by_queries = grid.pieces.size() == 1 || (grid.queries.size() > 1 && 2 * map.words > map.end);
    const auto side = by_queries ? &pair_grid::queries : &pair_grid::pieces;
    pair_grid other = grid;
    const std::size_t half = (grid.*side).size() / 2;
    (grid.*side).resize(half);
    (other.*side).erase((other.*side).begin(), (other.*side).begin() + static_cast<std::ptrdiff_t>(half));
    waiting_.push_back(std::move(grid));
    waiting_.push_back(std::move(other));
}

void grid_sweeper::launch() {
    const memory_map& map = plan_->map();
    const sweep_variant& variant = plan_->variant();
    std::byte* const device = space_.device();
    // Each block waits for a sweep's block to end, so there are no more than the work needs.
    const auto small_grid = [&](std::size_t items) {
        return std::min<std::size_t>(space_.card().multiprocessors / 2 + 1,
                                     divide_up(items, 4 * std::size_t{small_block}));
    };
    space_.launch(prepare_kernel(), small_grid((map.selected - map.words) / sizeof(uint4)), small_block,
                  prepare_arguments{.letters = at<uint4>(device, map.words),
                                    .letter_vectors = (map.scores - map.words) / sizeof(uint4),
                                    .codes = at<std::uint8_t>(device, map.codes),
                                    .zeros = at<uint4>(device, map.scores),
                                    .zero_vectors = (map.selected - map.scores) / sizeof(uint4)});

    sweep_arguments level = plan_->arguments(device);
    for (const std::uint32_t tiles : plan_->levels()) {
        space_.launch_sweep(variant, work_.input.scheme().matrix, tiles, plan_->track_groups(), level);
        level.tiles += tiles;
        level.rows += std::size_t{tiles} * variant.queries * warp_lanes * variant.rows;
    }

    space_.launch(select_kernel(), small_grid(plan_->pairs()), small_block,
                  select_arguments{.scores = at<std::int32_t>(device, map.scores),
                                   .pairs = static_cast<std::uint32_t>(plan_->pairs()),
                                   .queries = level.queries,
                                   .thresholds = at<std::int32_t>(device, map.thresholds),
                                   .count = at<std::uint32_t>(device, map.count),
                                   .selected = at<scored_pair>(device, map.selected),
                                   .capacity = static_cast<std::uint32_t>(plan_->selection_capacity())});
}

/// Returns whether all found room.
bool grid_sweeper::read_looks(pass_result& result) {
    std::size_t looks = 0;
    space_.read_each<std::uint32_t>(plan_->map().look_count, 1, [&](std::uint32_t count) { looks = count; });
    space_.read_each<high_look>(plan_->map().looks, std::min(looks, plan_->look_capacity()), [&](high_look look) {
        if (const std::optional<high_stretch> stretch = plan_->stretch_of(look)) {
            result.located.push_back(*stretch);
        }
    });
    return looks <= plan_->look_capacity();
}

void grid_sweeper::read(pass_result& result) {
    const pair_grid& grid = plan_->grid();
    const bool is_located = plan_->look_capacity() > 0 && read_looks(result);
    const auto judge = [&](std::size_t query, std::size_t piece, int value) {
        const scored_pair pair{.query = grid.queries[query], .target = grid.pieces[piece], .score = value};
        if (plan_->look_capacity() == 0) {
            work_.judge(pair, result);
        } else if (value >= work_.threshold(pair.query)) {
            const auto length = static_cast<std::uint32_t>(work_.input.pieces[pair.target].size());
            result.located.push_back(is_located ? stretch_before(pair, length) : high_stretch{pair, {0, length}});
        }
    };
    std::size_t selected = 0;
    space_.read_each<std::uint32_t>(plan_->map().count, 1, [&](std::uint32_t count) { selected = count; });
    std::vector<scored_pair>& most = work_.step.bounds ? result.unsure : result.settled;
    most.reserve(most.empty() ? selected : 0);
    if (selected <= plan_->selection_capacity()) {
        space_.read_each<scored_pair>(plan_->map().selected, selected,
                                      [&](scored_pair pair) { judge(pair.query, pair.target, pair.score); });
        return;
    }
    std::size_t query = 0;
    std::size_t piece = 0;
    space_.read_each<std::int32_t>(plan_->map().scores, plan_->pairs(), [&](int value) {
        judge(query, piece, value);
        if (++query == grid.queries.size()) {
            query = 0;
            ++piece;
        }
    });
}

}  // namespace swsearch::cuda
