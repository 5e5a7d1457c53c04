#pragma once

#include "io/hit_row.hpp"
#include "io/sequences.hpp"

namespace swsearch {

/// The leading records from which a mode is inferred.
inline constexpr io::chunk_limits mode_sample{.sequences = 1000, .bytes = std::size_t{1} << 20U};

[[nodiscard]] inline bool has_nucleotide_queries(io::program mode) {
    return mode == io::program::blastn || mode == io::program::blastx;
}

[[nodiscard]] inline bool has_nucleotide_targets(io::program mode) {
    return mode == io::program::blastn || mode == io::program::tblastn;
}

/// Looks at no more than `mode_sample` of each.
[[nodiscard]] io::program infer_mode(const io::sequence_chunk& queries, const io::sequence_chunk& database);

/// Throws io::error, with the place, if the chunk has a residue that is no nucleotide code.
void require_nucleotides(const io::sequence_chunk& chunk, io::program mode);

}  // namespace swsearch
