#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "io/score_writer.hpp"
#include "search/results/collector.hpp"

namespace swsearch {

/// Writes every pair's score, a chunk at a time.
class score_table final : public collector {
public:
    score_table(std::size_t queries, std::unique_ptr<io::score_writer> writer)
        : queries_(queries), writer_(std::move(writer)) {}

    [[nodiscard]] demands needs() const override;
    void begin() override { writer_->begin(); }
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, std::uint64_t database_residues) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const pair_hit> pairs) override;
    void finish(const query_batches& /*batches*/, database_size database) override {
        writer_->finish(database.sequences);
    }

private:
    std::size_t queries_;
    std::unique_ptr<io::score_writer> writer_;
    std::vector<int> scores_;  ///< [target][query]
};

}  // namespace swsearch
