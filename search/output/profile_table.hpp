#pragma once

#include <string>

#include "io/text/alignment_reader.hpp"
#include "search/plan/method.hpp"

namespace swsearch {

/// The profile of a protein's alignment, laid out as by psiblast's -out_ascii_pssm. Without rows that differ from the
/// query, it has the matrix's scores.
[[nodiscard]] std::string profile_table(const io::stacked_alignment& family, const search_method& method);

}  // namespace swsearch
