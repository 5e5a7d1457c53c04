// Where the scores of finished tasks go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "search/database/chunk_stream.hpp"
#include "search/plan/batches.hpp"
#include "search/resume/progress.hpp"
#include "search/scan/chunk_scan.hpp"

namespace swsearch {

class collector : public saved_state {
public:
    /// What a collector asks of the scan.
    struct demands {
        bool in_order;              ///< take() must come chunk by chunk, and batch by batch in each
        std::size_t best_targets;   ///< of each query; no others matter
        bool every_window = false;  ///< of a pair that reaches the floor, and not only the best
    };

    [[nodiscard]] virtual demands needs() const = 0;

    /// For each query of the batch, a score below which no pair can reach the sink, given how much of the database has
    /// been read. May be called from any thread.
    [[nodiscard]] virtual std::vector<int> floors(const query_batch& batch, database_size so_far) = 0;
    /// A pair's windows come together, the best first.
    virtual void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) = 0;
};

}  // namespace swsearch
