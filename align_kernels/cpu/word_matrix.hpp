// A pair's matrix where words are rare, for finding all of its alignments by alignment_rules.hpp.
//
// Only the cells within reach of a word are open, so only their tiles exist. Each keeps the edges that enter it:
//
//     # #  .  .  .  .
//     . #  #  .  #  .      Time and memory follow the length of the alignments, and not the pair's area.
//     . .  #  #  .  .
//
// An alignment is traced tile by tile. Then the cells that it hides are closed, the tiles under them are computed
// again, and so are their neighbours for as long as edges change.
#pragma once

#include <map>
#include <memory>
#include <queue>
#include <stop_token>
#include <string_view>
#include <tuple>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/tile_scores.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch::cpu {

class word_matrix final : public open_matrix {
public:
    /// All arguments must outlive this. After a stop there are no more alignments. Throws std::length_error if the
    /// tiles need more than `most_bytes`.
    word_matrix(const profile& query, std::string_view target, const alignment_rules& rules, const simd_kernels& simd,
                std::size_t most_bytes, const std::stop_token& stop);

    [[nodiscard]] std::optional<scored_alignment> best() override;
    void close(const cell_area& cells) override;

private:
    struct tile {
        tile_mask open{};
        std::unique_ptr<tile_edge> left;   ///< null for zeros
        std::unique_ptr<tile_edge> above;  ///< null for zeros
        int corner = 0;
        tile_best best{};
        bool is_stale = false;
    };

    /// The first column of a tile with its best score, when it was computed.
    struct best_end {
        int score;
        std::uint32_t column;  ///< of the matrix
        std::uint32_t strip;
        const tile* owner;

        [[nodiscard]] bool is_outdated() const {
            return score != owner->best.score || column % tile_side != owner->best.column;
        }
        /// Whether the other is taken first.
        bool operator<(const best_end& other) const {
            return std::tie(score, other.column, other.strip) < std::tie(other.score, column, strip);
        }
    };

    using tile_map = std::map<tile_place, tile>;
    struct is_later {
        bool operator()(tile_map::iterator one, tile_map::iterator other) const { return other->first < one->first; }
    };

    void spend(std::size_t bytes);
    void add_open_cells(tile_place where, const tile_mask& cells);
    tile_best sweep(tile_place where, const tile& own, tile_line* all_h);
    void compute(tile_map::iterator own, bool is_first_time);
    void make_stale(tile_map::iterator own);
    [[nodiscard]] alignment trace(best_end end);

    const profile& query_;
    std::string_view target_;
    int least_score_;
    tile_kernel kernel_;
    std::size_t bytes_left_;
    const std::stop_token& stop_;
    tile_scores scores_;
    tile_map tiles_;
    std::priority_queue<best_end> ends_;  ///< that reach the least score
    std::priority_queue<tile_map::iterator, std::vector<tile_map::iterator>, is_later> stale_;
    tile_edge right_;
    tile_edge below_;
};

}  // namespace swsearch::cpu
