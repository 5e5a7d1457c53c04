#include "align_kernels/nucleotide_matrix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace swsearch {
namespace {

/// A code's place, counted from 1, is its set of bases.
constexpr std::string_view codes_by_bases = "TCYAWMHGKSBRDVN";

}  // namespace

std::uint8_t bases_of(char code) {
    static constexpr auto bases = [] {
        std::array<std::uint8_t, 256> table{};
        table.fill(codes_by_bases.size());
        for (std::size_t place = 0; place < codes_by_bases.size(); ++place) {
            table[codes_by_bases[place]] = table[codes_by_bases[place] - 'A' + 'a'] = place + 1;
        }
        table['U'] = table['u'] = table['T'];
        return table;
    }();
    return bases[static_cast<unsigned char>(code)];
}

substitution_matrix nucleotide_matrix(match_scores scores, int unit) {
    std::vector<int> values;
    for (unsigned query = 1; query <= codes_by_bases.size(); ++query) {
        for (unsigned target = 1; target <= codes_by_bases.size(); ++target) {
            const double choices = std::max(std::popcount(query), std::popcount(target));
            const double mean = (scores.reward + (choices - 1) * scores.penalty) / choices;
            values.push_back(unit * ((query & target) != 0 ? static_cast<int>(std::lround(mean)) : scores.penalty));
        }
    }
    substitution_matrix matrix(codes_by_bases, values, 'N');
    matrix.alias('U', 'T');
    return matrix;
}

}  // namespace swsearch
