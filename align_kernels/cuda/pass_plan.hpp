// Lays some queries and targets out for the sweep kernel. Plain host code.
//
// Queries go end to end into *bands*: runs of tiles that depend on each other and on nothing else. One launch takes a
// *level*, the n-th tile of every band, over all tracks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/cuda/row_table.hpp"
#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/cuda/track_layout.hpp"
#include "align_kernels/ladder/pass.hpp"

namespace swsearch::cuda {

/// Where the arrays lie in device memory, in bytes. The host fills all before `scores`, and `words` with
/// letters, which the device turns into codes.
struct memory_map {
    std::size_t count, look_count, codes, table, thresholds, tracks, tiles, rows, words, scores, selected, looks, edges,
        end;
};

struct pass_limits {
    int multiprocessors;
    std::size_t memory_bytes;
};

/// A grid's pieces, if the device has their codes already.
struct kept_tracks {
    const track_layout* layout = nullptr;
    const std::uint32_t* words = nullptr;
};

/// The letters that a look at that place in the piece, or the piece's end, tells of.
[[nodiscard]] high_stretch stretch_before(scored_pair pair, std::size_t end);

class pass_plan {
public:
    /// Takes the variant that will be fastest, and as many bands as the memory allows. If one band is too many,
    /// map().end passes the limit. The pass, and what is kept, must outlive this.
    pass_plan(const pass& work, pair_grid grid, std::span<const sweep_variant> variants, pass_limits limits,
              kept_tracks kept = {});

    /// Writes the first map().scores bytes of the device's memory.
    void stage(std::byte* host) const;
    /// For the first level, in device memory that starts there.
    [[nodiscard]] sweep_arguments arguments(std::byte* device) const;

    [[nodiscard]] const sweep_variant& variant() const { return variant_; }
    [[nodiscard]] const memory_map& map() const { return map_; }
    /// Its pieces are in the order of the score matrix.
    [[nodiscard]] const pair_grid& grid() const { return grid_; }
    /// The number of tiles in each level.
    [[nodiscard]] const std::vector<std::uint32_t>& levels() const { return levels_; }
    [[nodiscard]] std::size_t track_groups() const {
        return divide_up(layout().tracks(variant_.targets), variant_.warps() * copies_);
    }
    [[nodiscard]] std::size_t pairs() const { return grid_.queries.size() * grid_.pieces.size(); }
    /// With more selected pairs than this, reading the score matrix back is about as cheap.
    [[nodiscard]] std::size_t selection_capacity() const { return pairs() / 8; }
    /// Room for high looks; 0 unless the pass bounds long pieces.
    [[nodiscard]] std::size_t look_capacity() const { return look_capacity_; }
    /// Nothing if the lane was not in a piece.
    [[nodiscard]] std::optional<high_stretch> stretch_of(high_look look) const;

private:
    void plan_bands(std::span<const sweep_variant> variants, std::size_t most);
    void plan_tracks(int multiprocessors);
    void plan_memory();
    void stage_tiles(std::byte* host) const;
    [[nodiscard]] const track_layout& layout() const { return own_layout_ ? *own_layout_ : *kept_.layout; }

    const pass& work_;
    pair_grid grid_;
    row_table table_;
    sweep_variant variant_{};
    std::size_t copies_ = 1;
    std::vector<bundle> bands_;  ///< the longest first; lengths count lanes, and items index grid_.queries
    std::vector<std::uint32_t> levels_;
    kept_tracks kept_;
    std::optional<track_layout> own_layout_;  ///< if none is kept
    std::size_t look_capacity_ = 0;
    memory_map map_{};
};

}  // namespace swsearch::cuda
