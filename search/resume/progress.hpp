#pragma once

#include <cstddef>
#include <vector>

#include "search/resume/tally.hpp"
#include "search/scan/collector.hpp"

namespace swsearch {

/// How far a search has come. With the collector's own state, that is what a checkpoint holds.
struct progress {
    io::chunk_limits limits;  ///< chunks go by number, so a resumed search must cut the same ones
    std::vector<tally> met;   ///< for each batch
    std::size_t written = 0;  ///< the leading batches whose results the sink has

    void save(scheduling::message_writer& out, const query_batches& batches, collector& results) const;
    /// Takes the rest of the message. Throws std::out_of_range for bytes that do not fit the batches.
    [[nodiscard]] static progress restore(scheduling::message_reader& in, const query_batches& batches,
                                          collector& results);
};

}  // namespace swsearch
