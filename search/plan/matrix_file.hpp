#pragma once

#include <string>

#include "align_kernels/scoring/scoring.hpp"

namespace swsearch {

struct matrix_file {
    substitution_matrix matrix;
    bool is_for_nucleotides;  ///< whether its labels are the four bases, and perhaps other nucleotide codes
};

/// Reads a matrix in NCBI's layout, its rows and columns in any order. Throws io::error.
[[nodiscard]] matrix_file read_matrix_file(const std::string& path);

}  // namespace swsearch
