#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "align_kernels/scoring/scoring.hpp"

namespace swsearch {

/// No score lies outside it.
struct score_range {
    int lowest;
    int highest;

    [[nodiscard]] score_range with(score_range other) const {
        return {.lowest = std::min(lowest, other.lowest), .highest = std::max(highest, other.highest)};
    }
};

/// A query as the kernels take it: what each of its positions scores against each target letter, and what gaps cost.
/// It is a view, so what it was made from must outlive it.
class profile {
public:
    /// Each letter scores as its row of the scheme's matrix does, unless there are rows of its own, one for each
    /// letter. Those are indexed by the matrix's codes, and lie within ±gap_costs::largest.
    profile(const scoring_scheme& scheme, std::string_view letters, std::span<const score_row> own_rows = {});

    [[nodiscard]] const scoring_scheme& scheme() const { return *scheme_; }
    [[nodiscard]] std::string_view letters() const { return letters_; }
    [[nodiscard]] std::size_t size() const { return letters_.size(); }
    [[nodiscard]] bool has_own_rows() const { return own_rows_ != nullptr; }
    /// Some consecutive positions, as far as there are any.
    [[nodiscard]] profile slice(std::size_t first, std::size_t count) const;

    [[nodiscard]] const score_row& row(std::size_t position) const {
        return has_own_rows() ? own_rows_[position] : scheme_->matrix.row(scheme_->matrix.code(letters_[position]));
    }
    [[nodiscard]] int score(std::size_t position, char target) const {
        return row(position)[scheme_->matrix.code(target)];
    }
    /// The most that a position can add to a score.
    [[nodiscard]] int gain(std::size_t position) const;
    /// It covers the matrix too.
    [[nodiscard]] score_range range() const { return range_; }

    /// No alignment scores more than this, whatever the target.
    [[nodiscard]] std::int64_t perfect_score() const { return perfect_score_; }
    /// No alignment with at least that score covers more target letters than this: each is either paired with a
    /// position or paid for out of what the pairs gain.
    [[nodiscard]] std::size_t longest_span(int score = 0) const {
        return size() +
               static_cast<std::size_t>(std::max<std::int64_t>(0, perfect_score_ - score) / scheme_->gaps.extend);
    }

private:
    const scoring_scheme* scheme_;
    std::string_view letters_;
    const score_row* own_rows_;
    score_range range_;
    std::int64_t perfect_score_ = 0;
};

}  // namespace swsearch
