// NCBI's protein matrices.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <cstdint>
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch {

[[nodiscard]] std::vector<std::string_view> protein_matrix_names();

/// The matrix of that upper-case name with BLAST+'s default gap costs for it. U scores as C, and O as X.
[[nodiscard]] std::optional<scoring_scheme> protein_scheme(std::string_view name);

/// reward > 0 > penalty.
struct match_scores {
    int reward = 2;
    int penalty = -3;

    bool operator==(const match_scores&) const = default;
};

/// The bases that a code stands for, as bits in the order T, C, A, G. U is T, and whatever is no IUPAC code is N.
[[nodiscard]] std::uint8_t bases_of(char code);

/// As in blastn: two codes that share a base score the rounded mean over the bases of the more ambiguous one. Then
/// every score is multiplied by `unit`.
[[nodiscard]] substitution_matrix nucleotide_matrix(match_scores scores, int unit = 1);

/// Whether a query's code stands for every base that a target's does.
[[nodiscard]] inline bool covers_base(char query, char target) {
    return (bases_of(target) & ~bases_of(query)) == 0;
}

/// It has 0 where the query's code covers the target's, and elsewhere minus the cost.
[[nodiscard]] substitution_matrix mismatch_matrix(int cost);

}  // namespace swsearch
