#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align_kernels/scoring.hpp"
#include "io/sequences.hpp"
#include "search/observer.hpp"

namespace swsearch {

/// Consecutive queries. A task is one batch against one chunk of the database.
struct query_batch {
    std::size_t first;
    std::span<const std::string_view> residues;
    std::size_t residue_count;
};

/// Reads all queries. Throws io::error for any that pass a limit.
[[nodiscard]] io::sequence_chunk read_queries(const std::string& path, const substitution_matrix& matrix,
                                              observer& listener);

/// The batches refer to `queries`.
[[nodiscard]] std::vector<query_batch> make_batches(const io::sequence_chunk& queries);

}  // namespace swsearch
