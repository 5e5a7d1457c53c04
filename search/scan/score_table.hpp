#pragma once

#include <cstddef>
#include <vector>

#include "io/report/score_writer.hpp"
#include "search/scan/collector.hpp"

namespace swsearch {

/// Hands every pair's score on, a chunk at a time.
class score_table final : public collector {
public:
    /// See shown_scoring for the unit.
    score_table(std::size_t queries, int score_unit, io::score_writer& out)
        : queries_(queries), score_unit_(score_unit), out_(out) {}

    [[nodiscard]] demands needs() const override { return {.in_order = true, .best_targets = SIZE_MAX}; }
    [[nodiscard]] std::size_t most_chunk_sequences() const override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, database_size so_far) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) override;

private:
    std::size_t queries_;
    int score_unit_;
    io::score_writer& out_;
    std::vector<int> scores_;  ///< [target][query]
};

}  // namespace swsearch
