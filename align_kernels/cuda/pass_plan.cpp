#include "align_kernels/cuda/pass_plan.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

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
    constexpr double step_overhead_rows = 2.3;
    constexpr double two_target_slowdown = 1.2;
    return (variant.rows + step_overhead_rows) * (variant.targets == 2 ? two_target_slowdown / 2 : 1);
}

std::uint32_t steps_of(std::string_view piece) {
    return static_cast<std::uint32_t>(piece.size() / step_columns + 1);
}

template <class value>
value* at(std::byte* memory, std::size_t offset) {
    return reinterpret_cast<value*>(memory + offset);
}

}  // namespace

pass_plan::pass_plan(const pass_input& input, pair_grid block, std::span<const sweep_variant> variants,
                     pass_limits limits)
    : block_(std::move(block)) {
    // Few targets make few blocks, and more bands make up for that.
    const std::size_t most_groups = divide_up(block_.pieces.size(), block_warps);
    const std::size_t most_bands = std::max(usual_bands, limits.multiprocessors / 2 / most_groups);
    for (std::size_t bands = most_bands; bands > 0; bands = std::min(bands, bands_.size()) / 2) {
        plan_bands(input, variants, bands);
        plan_tracks(input, limits.multiprocessors);
        plan_memory();
        if (map_.end <= limits.memory_bytes) {
            break;
        }
    }
}

void pass_plan::plan_bands(const pass_input& input, std::span<const sweep_variant> variants, std::size_t most) {
    double least_cost = std::numeric_limits<double>::infinity();
    for (const sweep_variant& variant : variants) {
        std::vector<track_item> items;
        for (std::uint32_t i = 0; i < block_.queries.size(); ++i) {
            const std::size_t lanes = divide_up(input.request.queries[block_.queries[i]].size(), variant.rows);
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

void pass_plan::plan_tracks(const pass_input& input, int multiprocessors) {
    std::vector<track_item> items;
    items.reserve(block_.pieces.size());
    std::size_t steps = 0;
    for (const std::uint32_t piece : block_.pieces) {
        items.push_back({.length = steps_of(input.pieces[piece]), .index = piece});
        steps += items.back().length;
    }
    const auto strings = static_cast<std::size_t>(variant_.targets);
    const std::size_t group_steps = divide_up(steps, strings * block_warps);
    const std::size_t length = std::clamp(group_steps * bands_.size() / multiprocessors, shortest_track, longest_track);
    tracks_ =
        lay_in_tracks(std::move(items), {.tracks = strings, .bundles = divide_up(group_steps, length) * block_warps});

    block_.pieces.clear();
    steps_ = track_margin;
    for (const bundle& path : tracks_) {
        for (const auto& string : path.tracks) {
            block_.pieces.insert(block_.pieces.end(), string.begin(), string.end());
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
    std::size_t end = 0;
    const auto take = [&end](std::size_t bytes) { return std::exchange(end, end + divide_up(bytes, 256) * 256); };
    map_ = {.counts = take(sizeof(selection_counts)),
            .codes = take(256),
            .table = take(sizeof(std::int32_t) * table_pitch * table_pitch),
            .floors = take(sizeof(std::int32_t) * block_.queries.size()),
            .tracks = take(sizeof(track) * track_groups() * block_warps),
            .tiles = take(sizeof(tile) * tiles),
            .rows = take(tiles * 2 * warp_lanes * variant_.rows),
            .words = take(steps_ * step_columns * variant_.targets),
            .scores = take(sizeof(std::int32_t) * pairs()),
            .selected = take(sizeof(scored_pair) * selection_capacity()),
            .edges = take(linked_bands * steps_ * edge_bytes_per_step),
            .end = end};
}

void pass_plan::stage(const pass_input& input, std::byte* host) const {
    static_assert(padding_byte == 0);
    std::memset(host, 0, map_.words);
    const substitution_matrix& matrix = input.request.scheme().matrix;

    auto* codes = at<std::uint8_t>(host, map_.codes);
    for (int byte = 0; byte < 256; ++byte) {
        codes[byte] = matrix.code(static_cast<char>(byte));
    }
    codes[int{padding_byte}] = static_cast<std::uint8_t>(matrix.letters());
    codes[int{end_byte}] = static_cast<std::uint8_t>(matrix.letters() + 1);

    auto* table = at<std::int32_t>(host, map_.table);
    for (int target = 0; target < matrix.letters(); ++target) {
        for (int query = 0; query < matrix.letters(); ++query) {
            table[target * table_pitch + query] = matrix.by_code(query, target) + input.request.scheme().gaps.first();
        }
    }
    std::ranges::transform(block_.queries, at<std::int32_t>(host, map_.floors), [&](std::uint32_t query) {
        return static_cast<std::int32_t>(std::min<std::int64_t>(input.request.floors[query], input.exact_below));
    });
    stage_tiles(input, host);
    stage_tracks(input, host);
}

/// Lanes that no query fills keep padding rows. They score 0, and so may report to any query.
void pass_plan::stage_tiles(const pass_input& input, std::byte* host) const {
    std::vector<std::size_t> level_start(levels_.size());
    std::exclusive_scan(levels_.begin(), levels_.end(), level_start.begin(), std::size_t{0});
    auto* tiles = at<tile>(host, map_.tiles);
    auto* rows = at<char>(host, map_.rows);
    const auto lane_rows = static_cast<std::size_t>(variant_.rows);

    for (std::size_t band = 0; band < bands_.size(); ++band) {
        for (std::size_t level = 0; level < bands_[band].length / warp_lanes; ++level) {
            tiles[level_start[level] + band].edge = bands_[band].length > warp_lanes ? static_cast<int>(band) : -1;
        }
        for (std::size_t half = 0; half < 2; ++half) {
            std::size_t position = 0;
            for (const std::uint32_t query : bands_[band].tracks[half % variant_.queries]) {
                const std::string_view letters = input.request.queries[block_.queries[query]].letters();
                for (std::size_t row = 0; row < letters.size(); row += lane_rows, ++position) {
                    const std::size_t index = level_start[position / warp_lanes] + band;
                    const std::size_t lane = position % warp_lanes;
                    lane_owner& owner = tiles[index].lanes[lane];
                    owner.query[half] = query;
                    owner.continues |= row == 0 ? 0 : 0xffffU << (16 * half);
                    letters.copy(rows + ((index * 2 + half) * warp_lanes + lane) * lane_rows, lane_rows, row);
                }
            }
        }
    }
}

void pass_plan::stage_tracks(const pass_input& input, std::byte* host) const {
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

    char* out = at<char>(host, map_.words);
    for (int string = 0; string < variant_.targets; ++string) {
        out = std::fill_n(out, track_margin * step_columns, padding_byte);
        for (const bundle& path : tracks_) {
            char* const end = out + (path.length + track_margin) * step_columns;
            for (const std::uint32_t piece : path.tracks[string]) {
                const std::string_view letters = input.pieces[piece];
                char* const next = out + std::size_t{steps_of(letters)} * step_columns;
                constexpr std::array<char, step_columns> last_word{padding_byte, padding_byte, padding_byte, end_byte};
                std::ranges::copy(last_word, next - step_columns);
                std::memcpy(out, letters.data(), letters.size());
                out = next;
            }
            out = std::fill_n(out, end - out, padding_byte);
        }
    }
}

}  // namespace swsearch::cuda
