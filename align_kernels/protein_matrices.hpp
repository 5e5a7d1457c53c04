// NCBI's protein matrices.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "align_kernels/scoring.hpp"

namespace swsearch {

[[nodiscard]] std::vector<std::string_view> protein_matrix_names();

/// The matrix of that upper-case name with BLAST+'s default gap costs for it. U scores as C, and O as X.
[[nodiscard]] std::optional<scoring_scheme> protein_scheme(std::string_view name);

}  // namespace swsearch
