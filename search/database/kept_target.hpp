#pragma once

#include <cstddef>
#include <string>

#include "search/query/frames.hpp"

namespace swsearch {

/// A copy of a target that outlives its chunk.
struct kept_target {
    std::string header;
    std::size_t length;
    std::size_t first;     ///< the position of the first residue kept
    std::string residues;  ///< only those that will be aligned

    /// Some letters of one of its frames, which must lie within the residues kept.
    [[nodiscard]] std::string read(const frame_set& frames, int frame, letter_range range) const {
        const letter_range source = frames.source(length, frame, range);
        return frames.read(std::string_view(residues).substr(source.begin - first, source.end - source.begin), frame);
    }
};

}  // namespace swsearch
