#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "align_kernels/scoring.hpp"

namespace swsearch {

/// A query as the kernels take it: what each of its positions scores against each target letter, and what gaps cost.
/// It is a view, so the scheme and the letters must outlive it.
class profile {
public:
    /// Each letter scores as its row of the scheme's matrix does.
    profile(const scoring_scheme& scheme, std::string_view letters);

    [[nodiscard]] const scoring_scheme& scheme() const { return *scheme_; }
    [[nodiscard]] std::string_view letters() const { return letters_; }
    [[nodiscard]] std::size_t size() const { return letters_.size(); }

    [[nodiscard]] const score_row& row(std::size_t position) const {
        return scheme_->matrix.row(scheme_->matrix.code(letters_[position]));
    }
    [[nodiscard]] int score(std::size_t position, char target) const {
        return row(position)[scheme_->matrix.code(target)];
    }

    /// No alignment scores more than this, whatever the target.
    [[nodiscard]] std::int64_t perfect_score() const { return perfect_score_; }
    /// No alignment with a positive score covers more target letters than this: each is either paired with a position
    /// or paid for out of what the pairs gain.
    [[nodiscard]] std::size_t longest_span() const {
        return size() + static_cast<std::size_t>(perfect_score_ / scheme_->gaps.extend);
    }

private:
    const scoring_scheme* scheme_;
    std::string_view letters_;
    std::int64_t perfect_score_ = 0;
};

}  // namespace swsearch
