#pragma once

#include <array>
#include <vector>

#include "align_kernels/scoring/scoring.hpp"
#include "io/text/alignment_reader.hpp"
#include "search/statistics/background.hpp"

namespace swsearch {

/// A number for each of background::amino_acids.
using by_amino_acid = std::array<double, background::amino_acids.size()>;

/// What an alignment says about one position of its query.
struct column_counts {
    by_amino_acid shares{};  ///< of the weighted rows; all 0 if no row has an amino acid there
    double variety = 1;      ///< the number of equally common amino acids that have the entropy of the shares
    double diversity = 1;    ///< how many unrelated sequences the rows are worth, by the variety nearby
};

/// Letters that the matrix scores as no amino acid are not counted. Empty if no row differs from the query.
[[nodiscard]] std::vector<column_counts> count_columns(const io::stacked_alignment& family,
                                                       const substitution_matrix& matrix);

}  // namespace swsearch
