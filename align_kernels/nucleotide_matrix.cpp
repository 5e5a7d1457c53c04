#include "align_kernels/nucleotide_matrix.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>

namespace swsearch {
namespace {

/// A code's place, counted from 1, is its set of bases.
constexpr std::string_view codes_by_bases = "TCYAWMHGKSBRDVN";

}  // namespace

std::uint8_t bases_of(char code) {
    const auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(code)));
    return static_cast<std::uint8_t>(
        std::min(codes_by_bases.find(letter == 'U' ? 'T' : letter), codes_by_bases.size() - 1) + 1);
}

substitution_matrix nucleotide_matrix(match_scores scores) {
    std::vector<int> values;
    for (unsigned query = 1; query <= codes_by_bases.size(); ++query) {
        for (unsigned target = 1; target <= codes_by_bases.size(); ++target) {
            const double choices = std::max(std::popcount(query), std::popcount(target));
            const double mean = (scores.reward + (choices - 1) * scores.penalty) / choices;
            values.push_back((query & target) != 0 ? static_cast<int>(std::lround(mean)) : scores.penalty);
        }
    }
    substitution_matrix matrix(codes_by_bases, values, 'N');
    matrix.alias('U', 'T');
    return matrix;
}

}  // namespace swsearch
