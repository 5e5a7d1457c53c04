// Multiple alignments: A3M, aligned FASTA and Stockholm, told by content.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/sequences.hpp"

namespace swsearch::io {

/// Sequences stacked on the residues of a query.
struct stacked_alignment {
    static constexpr char gap = '-';

    std::string header;
    std::string query;
    std::vector<std::string> rows{};  ///< of the others: a letter or a gap for each letter of the query
    bool is_consensus = false;        ///< whether the query is made of a family's columns, and is not its first row
};

/// In A3M a header that ends with this starts the next alignment.
inline constexpr std::string_view a3m_query_mark = "\tquery";

/// Gives `take` each alignment of a file, whose first sequence is its query, except in Stockholm. Letters are in upper
/// case. Throws io::error.
void read_alignments(const std::string& path, const reader_options& options,
                     const std::function<void(stacked_alignment)>& take);

}  // namespace swsearch::io
