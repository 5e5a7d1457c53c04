// An upper bound on the Smith-Waterman score that is nearly always the score itself, and half as much work. Both back
// ends scan with it, and score exactly only the pairs whose bound reaches their floor.
//
// The two gap states become one, W, so that a gap may turn corners. A cell is *odd* if its row plus its column is, and
// only odd cells charge for extending, twice over:
//
//     M = H[diagonal] + score                       W = max(M, X[left], X[above])
//     H = max(0, M, W - open)                       X = W - 2 × extend in odd cells, and W in even ones
//
// Nothing is lost. Let H* and W* be the values if every cell charged `extend` once.
//  1. H* is at least the exact H, since every alignment is still allowed, at no higher cost.
//  2. W ≥ W* and H ≥ H* in odd cells, and they are at most `extend` lower in even ones. By induction: a step to the
//     right or down changes the parity, and moves that one `extend` with it; a diagonal step keeps both.
//  3. W* carries every M* down and to the right, `extend` lower for each cell. So if every cell has a sampled odd cell
//     at most d such steps away, the best sample plus d × extend, the *slack*, is at least the exact score.
//  4. The recurrence is monotone, so what a lane carries over from its previous target can only raise the bound.
//  5. A narrow sum wraps only after an H has reached the rung's `exact_below`. W ≥ H, and W is only ever raised by a
//     maximum, so a sample shows that within the slack too, and such a pair is scored again whatever its floor.
//
// A *folded* GPU kernel computes two runs of a column at once, so the lower starts before X of the upper's last row is
// known. For an upper run of R rows, with R even, it takes in its place
//
//     max(0, W[left], X[above the run] - R × extend) + bonus
//
// where the *bonus* is the best of 0 and the run's scores in this column. That is as high as the induction needs X to
// be. A gap arrives from the left, from above the run, or from an M in it. The H that such an M extends is 0, or has
// been carried down to W*[left], for one `extend` more than the gap pays.
#pragma once

#include "align_kernels/scoring/scoring.hpp"

namespace swsearch {

/// `distance` is the most steps, down and to the right, from a cell to a sample.
[[nodiscard]] constexpr int bound_slack(gap_costs gaps, int distance) {
    return distance * gaps.extend;
}

}  // namespace swsearch
