#include "align_kernels/scoring/scoring.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace swsearch {

substitution_matrix::substitution_matrix(std::string_view labels, std::span<const int> scores, char unknown)
    : letters_(static_cast<int>(labels.size())) {
    if (letters_ > max_letters || scores.size() != labels.size() * labels.size() ||
        labels.find(unknown) == std::string_view::npos) {
        throw std::invalid_argument("a substitution matrix must be square, with at most 30 letters");
    }
    highest_ = std::ranges::max(scores);
    lowest_ = std::ranges::min(scores);
    codes_.fill(static_cast<std::uint8_t>(labels.find(unknown)));
    for (std::size_t row = 0; row < labels.size(); ++row) {
        const auto values = scores.subspan(row * labels.size(), labels.size());
        assign(labels[row], static_cast<std::uint8_t>(row));
        std::ranges::copy(values, scores_[row].begin());
        row_gain_[row] = std::max(0, std::ranges::max(values));
    }
}

void substitution_matrix::assign(char letter, std::uint8_t code) {
    codes_[std::toupper(static_cast<unsigned char>(letter))] = code;
    codes_[std::tolower(static_cast<unsigned char>(letter))] = code;
}

void substitution_matrix::alias(char letter, char model) {
    assign(letter, code(model));
}

void substitution_matrix::add_letter(char letter, letter_scores scores) {
    const int added = letters_++;
    assign(letter, static_cast<std::uint8_t>(added));
    for (int other = 0; other < added; ++other) {
        scores_.at(added)[other] = scores.in_query;
        scores_[other][added] = scores.in_target;
        row_gain_[other] = std::max(row_gain_[other], scores.in_target);
    }
    scores_[added][added] = scores.in_both;
    row_gain_[added] = std::max({0, scores.in_query, scores.in_both});
    highest_ = std::max({highest_, scores.in_query, scores.in_target, scores.in_both});
    lowest_ = std::min({lowest_, scores.in_query, scores.in_target, scores.in_both});
}

void substitution_matrix::mask_lower_case() {
    std::fill(&codes_['a'], &codes_['z'] + 1, code('?'));
    masks_lower_case_ = true;
}

substitution_matrix substitution_matrix::transposed() const {
    substitution_matrix other = *this;
    for (int row = 0; row < letters_; ++row) {
        for (int column = 0; column < letters_; ++column) {
            other.scores_[row][column] = scores_[column][row];
        }
        other.row_gain_[row] = std::max(0, std::ranges::max(other.scores_[row]));
    }
    return other;
}

std::vector<std::uint8_t> substitution_matrix::encode(std::string_view sequence) const {
    std::vector<std::uint8_t> codes(sequence.size());
    std::ranges::transform(sequence, codes.begin(), [this](char letter) { return code(letter); });
    return codes;
}

}  // namespace swsearch
