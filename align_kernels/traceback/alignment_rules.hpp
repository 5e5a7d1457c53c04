// Which alignments a pair has. Every back end follows these rules, and reference.cpp does so in the plainest way.
//
//     find the best alignment in the open cells ◀────────┐
//     cut it where it drops too far                      │
//     keep the parts that have a word                    │
//     close the cells that the parts hide ───────────────┘
//
// A limit X on drops closes some cells from the start. No alignment within the limit runs through them:
//  - The cells that score 0 when no score may rise above X + 1. An alignment whose prefixes are positive and that never
//    drops by more than X stays positive under that cap.
//  - Or, if words are rare, the cells that no path from or to a word can reach without such a drop.
// So a strong alignment leaves a wake that is X / extend cells wide, whatever its score, and the work on a long pair
// can stay near its alignments.
#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/fit.hpp"
#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch {

struct alignment_rules {
    static constexpr int any_drop = INT_MAX;

    int least_score = 1;          ///< at least 1
    std::size_t most = SIZE_MAX;  ///< the list ends after this many that were not cut
    int max_drop = any_drop;      ///< no stretch of an alignment scores below minus this
    std::size_t word = 0;         ///< identical bases that an alignment must have in a row; 0 for none
    /// An alignment hides its box, unless it has more letters than this of both sequences.
    std::size_t longest_boxed = 2000;
    /// A longer one hides the cells of its box that are within this many query letters of its path.
    std::size_t near = 500;
    /// Shorter words are so common that nearly every cell is within their reach.
    std::size_t least_rare_word = 12;
    /// Unless it is local, alignments hide their boxes, and there is no word and no limit on drops.
    fit_rule fit{};
    /// Of a local alignment that stands for a whole one.
    alignment_frame frame{};

    /// A fit by edits may score 0 or less, so it takes a least score above 1 to drop one.
    [[nodiscard]] bool admits(int score) const {
        return score >= least_score || (fit.counts_edits() && least_score == 1);
    }

    /// Whether the reach of the words closes cells, and not the cap.
    [[nodiscard]] bool starts_from_words() const { return word >= least_rare_word && max_drop != any_drop; }
    /// Whether a pair with that score has just its best alignment, which can neither be cut nor lack a word.
    [[nodiscard]] bool want_only_best(int score) const {
        return fit.is_local() && most == 1 && word == 0 && score >= least_score && score <= max_drop;
    }
};

/// For each target letter of the alignment, the query letters within `near` of its path, as far as they are in `frame`.
/// Beyond the alignment's ends, the path is taken to go on diagonally.
[[nodiscard]] cell_area corridor_of(const alignment& path, std::size_t near, const box& frame);

/// The cells in which no later alignment may lie.
[[nodiscard]] cell_area hidden_by(const alignment& path, const alignment_rules& rules);

[[nodiscard]] int score_of(const profile& query, std::string_view target, const alignment& path);

/// Whether some stretch of it scores below -max_drop.
[[nodiscard]] bool has_break(const profile& query, std::string_view target, const alignment& path, int max_drop);

/// Cuts an alignment at its breaks. Read from the start, a part ends at its peak as soon as the score has fallen more
/// than `max_drop` below that peak, or to 0. Only the parts that score above `max_drop` are returned. The others' cells
/// stay open, so each is found later as an alignment of its own.
[[nodiscard]] std::vector<scored_alignment> parts_of(const profile& query, std::string_view target,
                                                     const alignment& path, int max_drop);

/// A pair's matrix, in which more and more cells are closed.
class open_matrix {
public:
    open_matrix() = default;
    open_matrix(const open_matrix&) = delete;
    open_matrix& operator=(const open_matrix&) = delete;
    virtual ~open_matrix() = default;

    /// Nothing if no alignment in the open cells reaches the least score.
    [[nodiscard]] virtual std::optional<scored_alignment> best() = 0;
    virtual void close(const cell_area& cells) = 0;
};

/// Runs the loop that is drawn above. Returns the alignments that reach the least score, in the order of their finding.
[[nodiscard]] std::vector<scored_alignment> take_alignments(open_matrix& matrix, const profile& query,
                                                            std::string_view target, const alignment_rules& rules);

}  // namespace swsearch
