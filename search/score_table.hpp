#pragma once

#include <cstddef>
#include <vector>

#include "io/score_writer.hpp"
#include "search/collector.hpp"

namespace swsearch {

/// Writes every pair's score, a chunk at a time.
class score_table final : public collector {
public:
    score_table(const io::sequence_chunk& queries, io::output_file& out)
        : queries_(queries.size()), writer_(out, queries.headers) {}

    [[nodiscard]] demands needs() const override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, std::uint64_t database_residues) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const scored_pair> pairs) override;
    void complete(const query_batch& /*batch*/, std::uint64_t /*database_residues*/) override {}

private:
    std::size_t queries_;
    io::score_writer writer_;
    std::vector<int> scores_;  ///< [target][query]
};

}  // namespace swsearch
