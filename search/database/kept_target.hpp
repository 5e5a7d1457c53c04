#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "search/letters/frames.hpp"

namespace swsearch {

/// A copy of a target that outlives its chunk.
struct kept_target {
    struct stretch {
        std::size_t first;  ///< the position of its first residue
        std::string residues;

        [[nodiscard]] std::size_t end() const { return first + residues.size(); }
    };

    std::string header;
    std::size_t length;
    std::vector<stretch> stretches{};  ///< only what will be aligned; in order, and apart

    /// The stretch that holds all those residues, or null.
    [[nodiscard]] const stretch* holder(letter_range source) const {
        const auto found = std::ranges::lower_bound(stretches, source.end, {}, &stretch::end);
        return found != stretches.end() && found->first <= source.begin ? &*found : nullptr;
    }

    /// Some letters of one of its frames, which must lie within one stretch.
    [[nodiscard]] std::string read(const frame_set& frames, int frame, letter_range range) const {
        const letter_range source = frames.source(length, frame, range);
        const stretch& kept = *holder(source);
        return frames.read(std::string_view(kept.residues).substr(source.begin - kept.first, source.size()), frame);
    }
};

}  // namespace swsearch
