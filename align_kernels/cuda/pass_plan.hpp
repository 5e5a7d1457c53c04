// Lays some queries and targets out for the sweep kernel. Plain host code.
//
// Queries go end to end into *bands*: runs of tiles that depend on each other and on nothing else. One launch takes a
// *level*, the n-th tile of every band, over all tracks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/cuda/kernels.hpp"
#include "align_kernels/pieces.hpp"
#include "align_kernels/tracks.hpp"

namespace swsearch::cuda {

/// Where the parts of a pass lie in device memory, in bytes. The host fills all before `scores`, and the part from
/// `rows` to there holds letters, which the device turns into codes.
struct memory_map {
    std::size_t counts, codes, table, floors, tracks, tiles, rows, words, scores, selected, edges, end;
};

struct pass_input {
    const scan_request& request;
    std::span<const std::string_view> pieces;
    std::int64_t exact_below;
};

struct pass_limits {
    int multiprocessors;
    std::size_t memory_bytes;
};

class pass_plan {
public:
    /// Takes the variant that will be fastest, and as many bands as the memory allows. If one band is too many,
    /// map().end passes the limit.
    pass_plan(const pass_input& input, pair_grid block, std::span<const sweep_variant> variants, pass_limits limits);

    /// Writes the first map().scores bytes of the device's memory.
    void stage(const pass_input& input, std::byte* host) const;

    [[nodiscard]] const sweep_variant& variant() const { return variant_; }
    [[nodiscard]] const memory_map& map() const { return map_; }
    /// Its pieces are in the order of the score matrix.
    [[nodiscard]] const pair_grid& block() const { return block_; }
    /// The number of tiles in each level.
    [[nodiscard]] const std::vector<std::uint32_t>& levels() const { return levels_; }
    [[nodiscard]] std::size_t track_groups() const { return divide_up(tracks_.size(), block_warps); }
    [[nodiscard]] std::size_t steps() const { return steps_; }
    [[nodiscard]] std::size_t pairs() const { return block_.queries.size() * block_.pieces.size(); }
    /// With more selected pairs than this, reading the score matrix back is about as cheap.
    [[nodiscard]] std::size_t selection_capacity() const { return pairs() / 8; }

private:
    void plan_bands(const pass_input& input, std::span<const sweep_variant> variants, std::size_t most);
    void plan_tracks(const pass_input& input, int multiprocessors);
    void plan_memory();
    void stage_tiles(const pass_input& input, std::byte* host) const;
    void stage_tracks(const pass_input& input, std::byte* host) const;

    pair_grid block_;
    sweep_variant variant_{};
    std::vector<bundle> bands_;  ///< the longest first; lengths count lanes, and items index block_.queries
    std::vector<std::uint32_t> levels_;
    std::vector<bundle> tracks_;  ///< lengths count steps, and items are pieces
    std::size_t steps_ = 0;
    memory_map map_{};
};

}  // namespace swsearch::cuda
