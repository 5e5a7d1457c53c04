#include "search/scan/collector.hpp"

#include <algorithm>

namespace swsearch {

std::size_t score_table::most_chunk_sequences() const {
    constexpr std::size_t most_scores = std::size_t{1} << 24U;
    return std::max<std::size_t>(1, most_scores / (queries_ + 1));
}

std::vector<int> score_table::floors(const query_batch& batch, const database_chunk& /*chunk*/,
                                     database_size /*so_far*/) {
    std::vector<int> ones(batch.size, 1);
    return ones;
}

void score_table::take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) {
    if (batch.first == 0) {
        scores_.assign(chunk.sequences->size() * queries_, 0);
    }
    for (const framed_pair& pair : pairs) {
        scores_[pair.target * queries_ + batch.first + pair.query] = pair.score / score_unit_;
    }
    if (batch.first + batch.size == queries_) {
        out_.write(chunk.sequences->headers, scores_);
    }
}

}  // namespace swsearch
