#include "align_kernels/scoring/profile.hpp"

namespace swsearch {

profile::profile(const scoring_scheme& scheme, std::string_view letters, std::span<const score_row> own_rows)
    : scheme_(&scheme),
      letters_(letters),
      own_rows_(own_rows.empty() ? nullptr : own_rows.data()),
      range_{.lowest = scheme.matrix.lowest(), .highest = scheme.matrix.highest()} {
    for (const char letter : own_rows.empty() ? letters : "") {
        perfect_score_ += scheme.matrix.gain(letter);
    }
    for (const score_row& scores : own_rows) {
        const auto [lowest, highest] = std::ranges::minmax(std::span(scores).first(scheme.matrix.letters()));
        range_ = range_.with({.lowest = lowest, .highest = highest});
        perfect_score_ += std::max(0, highest);
    }
}

int profile::gain(std::size_t position) const {
    const substitution_matrix& matrix = scheme_->matrix;
    return has_own_rows() ? std::max(0, std::ranges::max(std::span(row(position)).first(matrix.letters())))
                          : matrix.gain(letters_[position]);
}

profile profile::slice(std::size_t first, std::size_t count) const {
    const std::string_view some = letters_.substr(first, count);
    return has_own_rows() ? profile(*scheme_, some, {own_rows_ + first, some.size()}) : profile(*scheme_, some);
}

}  // namespace swsearch
