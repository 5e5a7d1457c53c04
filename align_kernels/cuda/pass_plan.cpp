#include "align_kernels/cuda/pass_plan.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "align_kernels/cuda/staging.hpp"

namespace swsearch::cuda {
namespace {

/// More bands give a launch more blocks, and each costs eight bytes for every target letter.
constexpr std::size_t usual_bands = 4;
/// A warp idles for 31 steps on every track, so tracks should be long, but a launch should also span the card.
constexpr std::size_t shortest_track = 1024;
constexpr std::size_t longest_track = 4096;

/// Bytes that are no letters, for the device to turn into the two codes after the letters'.
constexpr char padding_byte = 0;
constexpr char end_byte = 1;

/// The time of a tile against a target letter, fitted to rates measured on Hopper.
double tile_cost(const sweep_variant& variant) {
    const bool bounds = variant.sample_distance > 0;
    const double step_overhead_rows = bounds ? 3.5 : 2.3;
    const double two_target_slowdown = bounds ? 1.45 : 1.2;
    return (variant.rows + step_overhead_rows) * (variant.targets == 2 ? two_target_slowdown / 2 : 1);
}

void prefetch(std::string_view letters) {
    for (std::size_t place = 0; place < std::min<std::size_t>(letters.size(), 640); place += 64) {
        __builtin_prefetch(letters.data() + place);
    }
}

std::uint32_t steps_of(std::string_view piece) {
    return static_cast<std::uint32_t>(piece.size() / step_columns + 1);
}

}  // namespace

pass_plan::pass_plan(const pass& work, pair_grid grid, std::span<const sweep_variant> variants, pass_limits limits)
    : work_(work), grid_(std::move(grid)), table_(work.input.queries, grid_.queries) {
    // Few targets make few blocks, and more bands make up for that.
    const std::size_t most_groups = divide_up(grid_.pieces.size(), variants.front().warps());
    const std::size_t most_bands = std::max(usual_bands, limits.multiprocessors / 2 / most_groups);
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
        std::vector<track_item> items;
        for (std::uint32_t i = 0; i < grid_.queries.size(); ++i) {
            const std::size_t lanes = divide_up(work_.input.queries[grid_.queries[i]].size(), variant.rows);
            items.push_back({.length = static_cast<std::uint32_t>(lanes), .index = i});
        }
        std::vector<bundle> bands = lay_in_tracks(
            std::move(items),
            {.tracks = static_cast<std::size_t>(variant.queries), .bundles = most, .granule = warp_lanes});
        double cost = 0;
        for (const bundle& band : bands) {
            cost += static_cast<double>(band.length) * tile_cost(variant);
        }
        if (cost < least_cost) {
            least_cost = cost;
            variant_ = variant;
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
    std::vector<track_item> items;
    items.reserve(grid_.pieces.size());
    std::size_t steps = 0;
    for (const std::uint32_t piece : grid_.pieces) {
        items.push_back({.length = steps_of(work_.input.pieces[piece]), .index = piece});
        steps += items.back().length;
    }
    const auto strings = static_cast<std::size_t>(variant_.targets);
    const std::size_t group_steps = divide_up(steps, strings * variant_.warps());
    const std::size_t length = std::clamp(group_steps * bands_.size() / multiprocessors, shortest_track, longest_track);
    tracks_ = lay_in_tracks(std::move(items),
                            {.tracks = strings, .bundles = divide_up(group_steps, length) * variant_.warps()});

    grid_.pieces.clear();
    steps_ = track_margin;
    for (const bundle& path : tracks_) {
        for (const auto& string : path.tracks) {
            grid_.pieces.insert(grid_.pieces.end(), string.begin(), string.end());
        }
        steps_ += path.length + track_margin;
    }
}

void pass_plan::plan_memory() {
    std::size_t tiles = 0;
    for (const std::uint32_t count : levels_) {
        tiles += count;
    }
    const std::size_t linked_bands = levels_.size() > 1 ? levels_[1] : 0;
    offsets memory;
    map_ = {.count = memory.take(sizeof(std::uint32_t)),
            .codes = memory.take(256),
            .table = memory.take(table_.bytes()),
            .thresholds = memory.take(sizeof(std::int32_t) * grid_.queries.size()),
            .tracks = memory.take(sizeof(track) * track_groups() * variant_.warps()),
            .tiles = memory.take(sizeof(tile) * tiles),
            .rows = memory.take(sizeof(std::uint32_t) * tiles * variant_.queries * warp_lanes * variant_.rows),
            .words = memory.take(steps_ * step_columns * variant_.targets),
            .scores = memory.take(sizeof(std::int32_t) * pairs()),
            .selected = memory.take(sizeof(scored_pair) * selection_capacity()),
            .edges = memory.take(linked_bands * steps_ * edge_bytes_per_step),
            .end = memory.end};
}

void pass_plan::stage(std::byte* host) const {
    static_assert(padding_byte == 0);
    std::memset(host, 0, map_.words);
    const substitution_matrix& matrix = work_.input.scheme().matrix;

    auto* codes = at<std::uint8_t>(host, map_.codes);
    for (int byte = 0; byte < 256; ++byte) {
        codes[byte] = matrix.code(static_cast<char>(byte));
    }
    codes[int{padding_byte}] = static_cast<std::uint8_t>(matrix.letters());
    codes[int{end_byte}] = static_cast<std::uint8_t>(matrix.letters() + 1);

    // The exact kernel takes scores with a gap's first letter added.
    table_.write(at<std::int32_t>(host, map_.table), work_.step.bounds ? 0 : work_.input.scheme().gaps.first());
    std::ranges::transform(grid_.queries, at<std::int32_t>(host, map_.thresholds),
                           [&](std::uint32_t query) { return work_.threshold(query); });
    stage_tiles(host);
    stage_tracks(host);
}

sweep_arguments pass_plan::arguments(std::byte* device) const {
    return {.words = at<std::uint32_t>(device, map_.words),
            .tracks = at<track>(device, map_.tracks),
            .tiles = at<tile>(device, map_.tiles),
            .rows = at<std::uint32_t>(device, map_.rows),
            .table = at<std::int32_t>(device, map_.table),
            .edges = at<void>(device, map_.edges),
            .scores = at<std::int32_t>(device, map_.scores),
            .steps = static_cast<std::uint32_t>(steps_),
            .queries = static_cast<std::uint32_t>(grid_.queries.size()),
            .table_pitch = static_cast<std::uint32_t>(table_.pitch()),
            .end_code = static_cast<std::uint32_t>(work_.input.scheme().matrix.letters() + 1),
            .open = variant_.open,
            .extend = variant_.extend,
            .low_score = variant_.low_score};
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
        for (std::size_t half = 0; half < 2; ++half) {
            std::size_t position = 0;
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

void pass_plan::stage_tracks(std::byte* host) const {
    auto* tracks = at<track>(host, map_.tracks);
    std::uint32_t step = track_margin;
    std::uint32_t target = 0;
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        tracks[i].first_step = step;
        tracks[i].steps = static_cast<std::uint32_t>(tracks_[i].length);
        step += tracks[i].steps + track_margin;
        for (int string = 0; string < variant_.targets; ++string) {
            tracks[i].first_target[string] = target;
            target += static_cast<std::uint32_t>(tracks_[i].tracks[string].size());
        }
    }

    char* const words = at<char>(host, map_.words);
    std::size_t staged = 0;
    const std::size_t string_bytes = steps_ * step_columns;
    for (int string = 0; string < variant_.targets; ++string) {
        std::fill_n(words + string * string_bytes, track_margin * step_columns, padding_byte);
    }
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        const bundle& path = tracks_[i];
        for (int string = 0; string < variant_.targets; ++string) {
            char* out = words + string * string_bytes + std::size_t{tracks[i].first_step} * step_columns;
            char* const end = out + (path.length + track_margin) * step_columns;
            for (const std::uint32_t piece : path.tracks[string]) {
                const std::string_view letters = work_.input.pieces[piece];
                // Pieces come in no order that the hardware could foresee.
                prefetch(work_.input.pieces[grid_.pieces[std::min(++staged + 4, grid_.pieces.size() - 1)]]);
                char* const next = out + std::size_t{steps_of(letters)} * step_columns;
                constexpr std::array<char, step_columns> last_word{padding_byte, padding_byte, padding_byte, end_byte};
                std::ranges::copy(last_word, next - step_columns);
                std::memcpy(out, letters.data(), letters.size());
                out = next;
            }
            std::fill(out, end, padding_byte);
        }
    }
}

}  // namespace swsearch::cuda
