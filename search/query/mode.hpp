#pragma once

#include "io/search_mode.hpp"
#include "io/sequences.hpp"

namespace swsearch {

/// The leading records from which a mode is inferred.
inline constexpr io::chunk_limits mode_sample{.sequences = 1000, .bytes = std::size_t{1} << 20U};

[[nodiscard]] inline bool has_nucleotide_queries(io::search_mode mode) {
    return mode == io::search_mode::blastn || mode == io::search_mode::blastx;
}

[[nodiscard]] inline bool has_nucleotide_targets(io::search_mode mode) {
    return mode == io::search_mode::blastn || mode == io::search_mode::tblastn;
}

/// Looks at no more than `mode_sample` of each.
[[nodiscard]] io::search_mode infer_mode(const io::sequence_chunk& queries, const io::sequence_chunk& database);

/// Throws io::error, with the place, if the chunk has a residue that is no nucleotide code.
void require_nucleotides(const io::sequence_chunk& chunk, io::search_mode mode);

/// The same, if the mode's targets are nucleotides.
inline void require_targets(const io::sequence_chunk& chunk, io::search_mode mode) {
    if (has_nucleotide_targets(mode)) {
        require_nucleotides(chunk, mode);
    }
}

}  // namespace swsearch
