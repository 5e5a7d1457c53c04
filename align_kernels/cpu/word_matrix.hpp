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

#include <deque>
#include <functional>
#include <memory>
#include <queue>
#include <stop_token>
#include <string_view>
#include <tuple>
#include <vector>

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
    using line = tile_line<std::int32_t>;
    using edge = tile_edge<std::int32_t>;
    using tile_number = std::uint32_t;

    struct tile {
        std::unique_ptr<edge> left;   ///< null for zeros
        std::unique_ptr<edge> above;  ///< null for zeros
        int corner = 0;
        tile_best best{};
        bool is_stale = false;
    };

    /// The first column of a tile with its best score, when it was computed.
    struct best_end {
        int score;
        std::uint32_t column;  ///< of the matrix
        tile_number owner;

        /// Whether the other is taken first.
        bool operator<(const best_end& other) const {
            return std::tie(score, other.column, other.owner) < std::tie(other.score, column, owner);
        }
    };

    void spend(std::size_t bytes);
    void add_tile(tile_place where, const tile_mask& cells);
    [[nodiscard]] tile_number first_from(tile_place where) const;
    tile_best sweep(tile_number own, line* all_h);
    void compute(tile_number own, bool is_first_time);
    void make_stale(tile_number own);
    [[nodiscard]] alignment trace(best_end end);

    const profile& query_;
    std::string_view target_;
    int least_score_;
    tile_kernel kernel_;
    std::size_t bytes_left_;
    const std::stop_token& stop_;
    tile_scores<std::int32_t> scores_;
    // These three have an entry for each tile, in the order of a sweep.
    std::vector<tile_place> places_;
    std::deque<tile_mask> open_;
    std::vector<tile> tiles_;
    std::vector<tile_number> column_starts_;  ///< of each column of tiles up to the last that has any, and their end
    std::priority_queue<best_end> ends_;      ///< that reach the least score
    std::priority_queue<tile_number, std::vector<tile_number>, std::greater<>> stale_;
    edge right_;
    edge below_;
};

}  // namespace swsearch::cpu
