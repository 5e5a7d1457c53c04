// How high a profile scores by chance depends on the profile. So each is scanned against built-in decoys, and its
// scores are put on the scale of the matrix, whose statistics are known. No target of the database has a part in this.
#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "search/plan/batches.hpp"

namespace swsearch {

/// One for each query, or none if there are no profiles. `own_rows` is as for query_batches.
[[nodiscard]] std::vector<score_line> calibrate(const io::sequence_chunk& queries,
                                                std::span<const position_scores> own_rows, const search_method& method,
                                                engine& machine, const std::stop_token& stop);

}  // namespace swsearch
