#pragma once

#include <optional>

#include "io/search_mode.hpp"
#include "io/sequences.hpp"
#include "search/letters/letter_census.hpp"
#include "search/request/observer.hpp"

namespace swsearch {

/// The given mode, or else the one that the letters suggest. It warns if that is a close call, and of nucleotides that
/// will be searched as protein.
[[nodiscard]] io::search_mode settle_mode(std::optional<io::search_mode> given, const io::sequence_chunk& queries,
                                          const database_sample& database, observer& listener);

/// Throws io::error, with the place, if the chunk has a residue that is no nucleotide code.
void require_nucleotides(const io::sequence_chunk& chunk, io::search_mode mode);

/// The same, if the mode's targets are nucleotides.
inline void require_targets(const io::sequence_chunk& chunk, io::search_mode mode) {
    if (has_nucleotide_targets(mode)) {
        require_nucleotides(chunk, mode);
    }
}

}  // namespace swsearch
