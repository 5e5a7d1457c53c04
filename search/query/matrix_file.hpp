#pragma once

#include <string>

#include "align_kernels/scoring.hpp"

namespace swsearch {

/// Reads a matrix in NCBI's layout, its rows and columns in any order. Throws io::error.
[[nodiscard]] substitution_matrix read_matrix_file(const std::string& path);

}  // namespace swsearch
