// Where the scores of finished tasks go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/message.hpp"
#include "search/database/chunk_stream.hpp"
#include "search/query/batches.hpp"
#include "search/scan/chunk_scan.hpp"

namespace swsearch {

class collector {
public:
    /// What a collector asks of the scan.
    struct demands {
        bool in_order;                ///< take() must come chunk by chunk, and batch by batch in each
        std::size_t chunk_sequences;  ///< at most
        std::size_t best_targets;     ///< of each query; no others matter
        bool every_window = false;    ///< of a pair that reaches the floor, and not only the best
    };

    collector() = default;
    collector(const collector&) = delete;
    collector& operator=(const collector&) = delete;
    virtual ~collector() = default;

    [[nodiscard]] virtual demands needs() const = 0;

    /// For each query of the batch, a score below which no pair can reach the sink, given how much of the database has
    /// been read. May be called from any thread.
    [[nodiscard]] virtual std::vector<int> floors(const query_batch& batch, database_size so_far) = 0;
    /// A pair's windows come together, the best first.
    virtual void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) = 0;

    /// For a checkpoint. restore() takes what save() wrote, and throws std::out_of_range for other bytes.
    virtual void save(scheduling::message_writer& /*out*/) {}
    virtual void restore(scheduling::message_reader& /*in*/) {}
    /// After restore(): the batches that were written will be searched again.
    virtual void forget_written() {}
};

}  // namespace swsearch
