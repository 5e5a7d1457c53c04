// Where the scores of finished tasks go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/report/score_writer.hpp"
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
        std::size_t word = 0;       ///< if above 0, only pairs with a word of that length matter, and no scores
        bool takes_seeds = false;   ///< as in scan_request
    };

    [[nodiscard]] virtual demands needs() const = 0;

    /// For each query of the batch, a score below which no pair with the chunk can reach the sink, given how much of
    /// the database has been read. May be called from any thread.
    [[nodiscard]] virtual std::vector<int> floors(const query_batch& batch, const database_chunk& chunk,
                                                  database_size so_far) = 0;
    /// A pair's windows come together, the best first.
    virtual void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) = 0;
};

/// Hands every pair's score on, a chunk at a time.
class score_table final : public collector {
public:
    /// See shown_scoring for the unit.
    score_table(std::size_t queries, int score_unit, io::score_writer& out)
        : queries_(queries), score_unit_(score_unit), out_(out) {}

    [[nodiscard]] demands needs() const override { return {.in_order = true, .best_targets = SIZE_MAX}; }
    [[nodiscard]] std::size_t most_chunk_sequences() const override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, const database_chunk& chunk,
                                          database_size so_far) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) override;

private:
    std::size_t queries_;
    int score_unit_;
    io::score_writer& out_;
    std::vector<int> scores_;  ///< [target][query]
};

}  // namespace swsearch
