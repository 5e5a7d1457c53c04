// Whole sequences, by way of local kernels. Both sequences get a *frame* of a special letter at each end:
//
//     query     ^ ^ M K V L A ^ ^           A frame letter of a sequence that must be whole earns a bonus: against any
//     target    ^ ^ G G M K I L A G ^ ^     letter or, if both must be whole, against the other's frame letter.
//
// Any other pair with a frame letter costs more than two gaps, so it is never part of a best alignment.
//
// Let each end's bonuses add up to K, let no stretch of the pair score more than S, and let K > S - least. A local
// alignment of the framed pair that misses one end scores at most K + S, which is less than 2K + least. A whole one
// that scores s ≥ least has no prefix below s - S, so it stays above 0 all the way, and ends with 2K + s. So from 2K +
// least upwards, the framed pair's local alignments are the pair's whole ones, in the same order and with the same
// ties.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/fit.hpp"
#include "align_kernels/scoring/profile.hpp"

namespace swsearch {

inline constexpr char frame_letter = '^';

/// The scoring under which a fit scores -(cost × edits + gap_surcharge × letters in gaps). It has gaps if `shown` does.
[[nodiscard]] scoring_scheme edit_scheme(const scoring_scheme& shown, int cost, int gap_surcharge);

/// Makes framed copies, which last as long as it does.
class framer {
public:
    /// The matrix must have room for one more letter.
    framer(const scoring_scheme& scheme, aligned_part part, int bonus);
    framer(const framer&) = delete;
    framer& operator=(const framer&) = delete;
    ~framer() = default;

    /// Of a frame letter against a letter that it must not meet.
    [[nodiscard]] static int forbidden_score(gap_costs gaps) { return -2 * gaps.first() - 1; }

    /// With `width` frame letters at each end. The query's own rows stay, but its scheme is this one's.
    [[nodiscard]] profile frame(const profile& query, std::size_t width);
    [[nodiscard]] std::string_view frame(std::string_view letters, std::size_t width);

private:
    scoring_scheme scheme_;
    std::deque<std::string> letters_;
    std::deque<std::vector<score_row>> rows_;
};

}  // namespace swsearch
