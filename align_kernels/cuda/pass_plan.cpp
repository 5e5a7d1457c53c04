#include "align_kernels/cuda/pass_plan.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "align_kernels/cuda/staging.hpp"
#include "align_kernels/cuda/tuning.hpp"

namespace swsearch::cuda {
namespace {

/// The time of a tile against a target letter, fitted to rates measured on Hopper.
double tile_cost(const sweep_variant& variant) {
    const bool bounds = variant.sample_distance > 0;
    const double step_overhead_rows = bounds ? 3.5 : 2.3;
    const double two_target_slowdown = bounds ? 1.45 : 1.2;
    if (variant.runs == 2) {
        const double fold_overhead_rows = 2;
        return variant.rows / 2.0 + step_overhead_rows + fold_overhead_rows;
    }
    return (variant.rows + step_overhead_rows) * (variant.targets == 2 ? two_target_slowdown / 2 : 1);
}

}  // namespace

pass_plan::pass_plan(const pass& work, pair_grid grid, std::span<const sweep_variant> variants, pass_limits limits,
                     kept_tracks kept)
    : work_(work), grid_(std::move(grid)), table_(work.input.queries, grid_.queries), kept_(kept) {
    std::size_t letters = 0;
    std::size_t longest = 1;
    for (const std::uint32_t piece : grid_.pieces) {
        letters += work.input.pieces[piece].size();
        longest = std::max(longest, work.input.pieces[piece].size());
    }
    if (work.step.bounds && letters >= tuning::least_located * grid_.pieces.size()) {
        look_capacity_ = std::min(tuning::most_looks, limits.memory_bytes / 16 / sizeof(high_look));
    }
    std::size_t rows = 0;
    for (const std::uint32_t query : grid_.queries) {
        rows += work.input.queries[query].size();
    }
    // Few tracks make few blocks, and more bands make up for that. They take half of the card, or all if they are long.
    const std::size_t tracks = longest < tuning::least_located ? grid_.pieces.size() : divide_up(letters, longest);
    const std::size_t filling = limits.multiprocessors / divide_up(tracks, variants.front().warps());
    const std::size_t most_bands =
        std::max({tuning::usual_bands, filling / 2, std::min(filling, rows / tuning::long_band_rows)});
    for (std::size_t bands = most_bands; bands > 0; bands = std::min(bands, bands_.size()) / 2) {
        plan_bands(variants, bands);
        plan_tracks(limits.multiprocessors);
        plan_memory();
        if (map_.end <= limits.memory_bytes) {
            break;
        }
    }
}

void pass_plan::plan_bands(std::span<const sweep_variant> variants, std::size_t most) {
    double least_cost = std::numeric_limits<double>::infinity();
    for (const sweep_variant& variant : variants) {
        // Its bound is looser and takes no looks, and several queries can share a register without it.
        if (variant.runs > 1 && (grid_.queries.size() > 1 || look_capacity_ > 0)) {
            continue;
        }
        std::vector<track_item> items;
        for (std::uint32_t i = 0; i < grid_.queries.size(); ++i) {
            const std::size_t lanes = divide_up(work_.input.queries[grid_.queries[i]].size(), variant.rows);
            items.push_back({.length = static_cast<std::uint32_t>(lanes), .index = i});
        }
        const auto halves = static_cast<std::size_t>(variant.queries);
        std::size_t copies = kept_.layout == nullptr ? 1 : kept_.layout->copies();
        std::vector<bundle> bands;
        for (;; copies /= 2) {
            bands = lay_in_tracks(items,
                                  {.tracks = halves, .bundles = copies > 1 ? 1 : most, .granule = warp_lanes / copies});
            if (copies == 1 || bands.front().length * copies == warp_lanes) {
                bands.front().length *= copies;
                break;
            }
        }
        double cost = 0;
        for (const bundle& band : bands) {
            cost += static_cast<double>(band.length) * tile_cost(variant) / static_cast<double>(copies);
        }
        if (cost < least_cost) {
            least_cost = cost;
            variant_ = variant;
            copies_ = copies;
            bands_ = std::move(bands);
        }
    }
    std::ranges::stable_sort(bands_, std::greater{}, &bundle::length);
    levels_.assign(bands_.front().length / warp_lanes, 0);
    for (const bundle& band : bands_) {
        std::for_each_n(levels_.begin(), band.length / warp_lanes, [](std::uint32_t& tiles) { ++tiles; });
    }
}

void pass_plan::plan_tracks(int multiprocessors) {
    if (kept_.layout == nullptr) {
        own_layout_.emplace(work_.input.pieces, grid_.pieces,
                            track_shape{.strings = variant_.targets,
                                        .copies = 1,
                                        .warps = variant_.warps(),
                                        .bands = bands_.size(),
                                        .multiprocessors = multiprocessors});
    }
    grid_.pieces = layout().pieces();
}

void pass_plan::plan_memory() {
    std::size_t tiles = 0;
    for (const std::uint32_t count : levels_) {
        tiles += count;
    }
    const std::size_t linked_bands = levels_.size() > 1 ? levels_[1] : 0;
    offsets memory;
    map_ = {.count = memory.take(sizeof(std::uint32_t)),
            .look_count = memory.take(sizeof(std::uint32_t)),
            .codes = memory.take(sizeof(code_table)),
            .table = memory.take(table_.bytes()),
            .thresholds = memory.take(sizeof(std::int32_t) * grid_.queries.size()),
            .tracks = memory.take(sizeof(track) * track_groups() * variant_.warps() * copies_),
            .tiles = memory.take(sizeof(tile) * tiles),
            .rows = memory.take(sizeof(std::uint32_t) * tiles * variant_.queries * warp_lanes * variant_.rows),
            .words = memory.take(own_layout_ ? own_layout_->bytes() : 0),
            .scores = memory.take(sizeof(std::int32_t) * pairs()),
            .selected = memory.take(sizeof(scored_pair) * selection_capacity()),
            .looks = memory.take(sizeof(high_look) * look_capacity_),
            .edges = memory.take(linked_bands * layout().steps(variant_.targets) * edge_bytes_per_step),
            .end = memory.end};
}

void pass_plan::stage(std::byte* host) const {
    std::memset(host, 0, map_.words);
    std::ranges::copy(codes_of(work_.input.scheme().matrix), at<std::uint8_t>(host, map_.codes));
    // The exact kernel takes scores with a gap's first letter added.
    // Padding scores as a gap's first letter does.
    const int first = variant_.gaps.first();
    table_.write(at<std::int32_t>(host, map_.table), -first, work_.step.bounds ? 0 : first);
    std::ranges::transform(grid_.queries, at<std::int32_t>(host, map_.thresholds),
                           [&](std::uint32_t query) { return work_.threshold(query); });
    stage_tiles(host);
    layout().write_tracks(variant_.targets, at<track>(host, map_.tracks));
    if (own_layout_) {
        own_layout_->write_letters(work_.input.pieces, at<char>(host, map_.words));
    }
}

sweep_arguments pass_plan::arguments(std::byte* device) const {
    return {.words = own_layout_ ? at<std::uint32_t>(device, map_.words) : kept_.words,
            .tracks = at<track>(device, map_.tracks),
            .tiles = at<tile>(device, map_.tiles),
            .rows = at<std::uint32_t>(device, map_.rows),
            .table = at<std::int32_t>(device, map_.table),
            .edges = at<void>(device, map_.edges),
            .scores = at<std::int32_t>(device, map_.scores),
            .steps = static_cast<std::uint32_t>(layout().steps(variant_.targets)),
            .copies = static_cast<std::uint32_t>(copies_),
            .queries = static_cast<std::uint32_t>(grid_.queries.size()),
            .table_pitch = static_cast<std::uint32_t>(table_.pitch()),
            .end_code = static_cast<std::uint32_t>(work_.input.scheme().matrix.letters() + 1),
            .open = variant_.open,
            .extend = variant_.extend,
            .low_score = variant_.low_score,
            .looks = {.thresholds = at<std::int32_t>(device, map_.thresholds),
                      .count = at<std::uint32_t>(device, map_.look_count),
                      .high = at<high_look>(device, map_.looks),
                      .capacity = static_cast<std::uint32_t>(look_capacity_),
                      .pairs = static_cast<std::uint32_t>(pairs()),
                      .steps = look_capacity_ > 0 ? tuning::steps_between_looks : UINT32_MAX}};
}

std::optional<high_stretch> pass_plan::stretch_of(high_look look) const {
    const std::size_t place = look.score_index / grid_.queries.size();
    if (place >= grid_.pieces.size() || look.next_word <= layout().first_word(place)) {
        return std::nullopt;
    }
    const std::size_t end = (look.next_word - layout().first_word(place)) * step_columns;
    const std::size_t length = work_.input.pieces[grid_.pieces[place]].size();
    if (end > length + step_columns) {
        return std::nullopt;
    }
    return stretch_before({grid_.queries[look.score_index % grid_.queries.size()], grid_.pieces[place], look.value},
                          std::min(end, length));
}

high_stretch stretch_before(scored_pair pair, std::size_t end) {
    // A step's last column is sampled in the next.
    constexpr std::size_t most = (tuning::steps_between_looks + 1) * std::size_t{step_columns};
    return {pair, {static_cast<std::uint32_t>(end - std::min(end, most)), static_cast<std::uint32_t>(end)}};
}

/// Lanes that no query fills keep padding rows. They score 0, and so may report to any query.
void pass_plan::stage_tiles(std::byte* host) const {
    std::vector<std::size_t> level_start(levels_.size());
    std::exclusive_scan(levels_.begin(), levels_.end(), level_start.begin(), std::size_t{0});
    auto* tiles = at<tile>(host, map_.tiles);
    auto* rows = at<std::uint32_t>(host, map_.rows);
    const auto lane_rows = static_cast<std::size_t>(variant_.rows);

    for (std::size_t band = 0; band < bands_.size(); ++band) {
        for (std::size_t level = 0; level < bands_[band].length / warp_lanes; ++level) {
            tiles[level_start[level] + band].edge = bands_[band].length > warp_lanes ? static_cast<int>(band) : -1;
        }
        for (std::size_t turn = 0; turn < 2 * copies_; ++turn) {
            const std::size_t half = turn % 2;
            std::size_t position = turn / 2 * warp_lanes / copies_;
            for (const std::uint32_t query : bands_[band].tracks[half % variant_.queries]) {
                const std::size_t length = work_.input.queries[grid_.queries[query]].size();
                for (std::size_t row = 0; row < length; row += lane_rows, ++position) {
                    const std::size_t index = level_start[position / warp_lanes] + band;
                    const std::size_t lane = position % warp_lanes;
                    lane_owner& owner = tiles[index].lanes[lane];
                    owner.query[half] = query;
                    owner.continues |= row == 0 ? 0 : 0xffffU << (16 * half);
                    const std::size_t first =
                        ((index * variant_.queries + half % variant_.queries) * warp_lanes + lane) * lane_rows;
                    table_.write_rows(grid_.queries[query], row, lane_rows, rows + first);
                }
            }
        }
    }
}

}  // namespace swsearch::cuda
