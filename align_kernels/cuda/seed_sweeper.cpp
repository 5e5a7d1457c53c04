#include "align_kernels/cuda/seed_sweeper.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "align_kernels/cuda/row_table.hpp"
#include "align_kernels/cuda/seed_arguments.hpp"
#include "align_kernels/cuda/staging.hpp"
#include "align_kernels/cuda/tuning.hpp"

namespace swsearch::cuda {
namespace {

constexpr std::size_t granule = seed_search::granule;
constexpr std::size_t edge_bytes_per_column = edge_bytes_per_step / step_columns;
/// Letters that lanes read before a piece and after it.
constexpr std::size_t letters_around = 2 * step_columns * warp_lanes;

std::size_t in_granules(std::size_t letters) {
    return std::max<std::size_t>(1, divide_up(letters, granule)) * granule;
}

/// As much of a search as the card holds at once, cut into pieces and bands that fill the card.
class slab {
public:
    /// The search has the slab's letters and their leads. The edges may have `most_columns` in all bands.
    slab(const seed_search& search, const sweep_variant& variant, std::size_t warm_up, const workspace& space,
         std::size_t most_columns)
        : search_(search),
          variant_(variant),
          warm_up_(warm_up),
          tile_rows_(std::size_t{warp_lanes} * variant.rows),
          table_({&search.rows, 1}, std::array{0U}),
          pieces_(search.columns.size(), granule) {
        const std::size_t rows = search.rows.size() - seed_search::lead;
        const std::size_t columns = search.columns.size() - seed_search::lead;
        const auto card = static_cast<std::size_t>(space.card().multiprocessors);
        const std::size_t least_groups = divide_up(columns, variant.warps() * tuning::seed_piece_letters);
        band_pairs_ = std::max<std::size_t>(
            1, std::min({card / least_groups, most_columns / columns, rows / (8 * std::max(tile_rows_, warm_up))}));
        groups_ = std::max<std::size_t>(
            1, std::min(card / band_pairs_, columns / (variant.warps() * (warm_up + letters_around))));
        pieces_ = {search.columns.size(), in_granules(divide_up(columns, groups_ * variant.warps()))};
        levels_ = divide_up(divide_up(rows, 2 * band_pairs_) + warm_up, tile_rows_);
        capacity_ = std::min(seed_search::most_seeds, space.memory_limit() / 8 / sizeof(seed_look));
        offsets memory;
        map_ = {.count = memory.take(sizeof(std::uint32_t)),
                .table = memory.take(table_.bytes()),
                .first_words = memory.take(sizeof(std::uint32_t) * groups_ * variant.warps()),
                .rows = memory.take(sizeof(std::uint32_t) * levels_ * 2 * band_pairs_ * tile_rows_),
                .words = memory.take(search.columns.size() + letters_around),
                .looks = memory.take(sizeof(seed_look) * capacity_),
                .edges = memory.take(band_pairs_ * groups_ * variant.warps() * seed_edge_steps(steps()) *
                                     edge_bytes_per_step),
                .end = memory.end};
    }

    /// Appends the seeds. Returns false if they or the slab do not fit.
    bool sweep(workspace& space, std::vector<box>& found, const std::stop_token& stop) const {
        if (map_.end > space.memory_limit()) {
            return false;
        }
        space.upload(map_.end, map_.looks, [this](std::byte* host) { stage(host); });
        space.clear(map_.edges, map_.end - map_.edges);
        seed_arguments in = arguments(space.device());
        std::size_t looks = 0;
        while (in.level < levels_ && looks <= capacity_ && !stop.stop_requested()) {
            space.launch_sweep(variant_, search_.rows.scheme().matrix, band_pairs_, groups_, in);
            in.sweep.rows += 2 * band_pairs_ * tile_rows_;
            ++in.level;
            if (in.level % tuning::seed_launches_in_a_turn == 0 || in.level == levels_ || stop.stop_requested()) {
                space.read_each<std::uint32_t>(map_.count, 1, [&](std::uint32_t count) { looks = count; });
            }
        }
        space.read_each<seed_look>(map_.looks, std::min(looks, capacity_), [&](seed_look look) { add(look, found); });
        return looks <= capacity_;
    }

private:
    struct seed_map {
        std::size_t count, table, first_words, rows, words, looks, edges, end;
    };

    [[nodiscard]] std::size_t steps() const { return (warm_up_ + pieces_.length) / step_columns; }

    /// Tiles are numbered as in seed_look. Bands past the last row repeat rows of the others.
    [[nodiscard]] std::size_t first_row_of(std::size_t tile) const {
        const std::size_t own_rows = levels_ * tile_rows_ - warm_up_;
        const std::size_t band = tile % (2 * band_pairs_);
        return std::min(seed_search::lead + band * own_rows, search_.rows.size() - own_rows) - warm_up_ +
               tile / (2 * band_pairs_) * tile_rows_;
    }

    void stage(std::byte* host) const {
        std::memset(host, 0, map_.rows);
        table_.write(at<std::int32_t>(host, map_.table), -variant_.gaps.first(), variant_.gaps.first());
        for (std::size_t piece = 0; piece < groups_ * variant_.warps(); ++piece) {
            at<std::uint32_t>(host, map_.first_words)[piece] =
                static_cast<std::uint32_t>((pieces_.begin(piece) - warm_up_) / step_columns);
        }
        for (std::size_t tile = 0; tile < levels_ * 2 * band_pairs_; ++tile) {
            table_.write_rows(0, first_row_of(tile), tile_rows_,
                              at<std::uint32_t>(host, map_.rows) + tile * tile_rows_);
        }
        const auto code_of = [&matrix = search_.rows.scheme().matrix](char letter) { return matrix.code(letter); };
        std::fill_n(std::ranges::transform(search_.columns, at<std::uint8_t>(host, map_.words), code_of).out,
                    letters_around, 0);
    }

    [[nodiscard]] seed_arguments arguments(std::byte* device) const {
        sweep_arguments sweep{};
        sweep.words = at<std::uint32_t>(device, map_.words);
        sweep.rows = at<std::uint32_t>(device, map_.rows);
        sweep.table = at<std::int32_t>(device, map_.table);
        sweep.edges = at<void>(device, map_.edges);
        sweep.steps = static_cast<std::uint32_t>(steps());
        sweep.table_pitch = static_cast<std::uint32_t>(table_.pitch());
        sweep.end_code = static_cast<std::uint32_t>(search_.rows.scheme().matrix.letters() + 1);
        sweep.open = variant_.open;
        sweep.extend = variant_.extend;
        return {.sweep = sweep,
                .first_words = at<std::uint32_t>(device, map_.first_words),
                .warm_up = static_cast<std::uint32_t>(warm_up_),
                .level = 0,
                .floor = search_.floor,
                .first_gap = variant_.gaps.first(),
                .count = at<std::uint32_t>(device, map_.count),
                .looks = at<seed_look>(device, map_.looks),
                .capacity = static_cast<std::uint32_t>(capacity_)};
    }

    /// A box for each few neighbouring lanes.
    void add(seed_look look, std::vector<box>& found) const {
        constexpr int most_lanes = 4;
        const std::size_t top = first_row_of(look.tile);
        for (std::uint32_t left = look.lanes; left != 0;) {
            const auto first = static_cast<std::size_t>(std::countr_zero(left));
            const std::size_t end = first + std::min(most_lanes, std::countr_one(left >> first));
            left &= static_cast<std::uint32_t>(UINT64_MAX << end);
            found.push_back({.query_begin = top + first * variant_.rows,
                             .query_end = top + end * variant_.rows,
                             .target_begin = (look.next_word + 1 - end) * step_columns - granule,
                             .target_end = (look.next_word - first) * step_columns});
        }
    }

    const seed_search& search_;
    const sweep_variant& variant_;
    std::size_t warm_up_;
    std::size_t tile_rows_;
    row_table table_;
    equal_runs pieces_;
    std::size_t band_pairs_ = 1;
    std::size_t groups_ = 1;  ///< of pieces, one for each block
    std::size_t levels_ = 1;
    std::size_t capacity_ = 0;
    seed_map map_{};
};

}  // namespace

std::optional<std::vector<box>> find_seeds(workspace& space, const seed_search& search, const sweep_variant& variant,
                                           std::size_t warm_up, const std::stop_token& stop) {
    // A quarter of the memory is for the edges without their warm-ups, and an eighth for the rows.
    const std::size_t most_columns =
        in_granules(std::min(space.memory_limit() / 4 / edge_bytes_per_column,
                             space.card().multiprocessors * variant.warps() * tuning::seed_piece_letters));
    const std::size_t most_rows = in_granules(std::min(space.memory_limit() / 8 / sizeof(std::uint32_t), most_columns));
    const equal_runs across(search.columns.size(), most_columns);
    const equal_runs down(search.rows.size(), most_rows);
    std::vector<box> all;
    for (std::size_t index = 0; index < across.count * down.count && !stop.stop_requested(); ++index) {
        const std::size_t top = down.begin(index / across.count) - seed_search::lead;
        const std::size_t left = across.begin(index % across.count) - seed_search::lead;
        const profile rows = search.rows.slice(top, seed_search::lead + down.length);
        const seed_search some{rows, search.columns.substr(left, seed_search::lead + across.length), search.floor};
        const std::size_t known = all.size();
        if (!slab(some, variant, warm_up, space, most_columns).sweep(space, all, stop) ||
            all.size() > seed_search::most_seeds) {
            return std::nullopt;
        }
        for (box& seed : std::span(all).subspan(known)) {
            seed = {top + seed.query_begin, top + seed.query_end, left + seed.target_begin, left + seed.target_end};
        }
    }
    return all;
}

}  // namespace swsearch::cuda
