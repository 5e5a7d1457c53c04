#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "search/collector.hpp"
#include "search/hit_list.hpp"
#include "search/hit_writer.hpp"
#include "search/observer.hpp"
#include "search/options.hpp"
#include "search/statistics.hpp"

namespace swsearch {

/// Keeps each query's best hits, and writes those that pass the filter when the database has been read.
class hit_table final : public collector {
public:
    /// All arguments must outlive this.
    hit_table(const search_options& options, const io::tabular_format& format, const io::sequence_chunk& queries,
              io::output_file& out, observer& listener);

    [[nodiscard]] demands needs() const override { return {.in_order = false, .chunk_sequences = SIZE_MAX}; }
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, std::uint64_t database_residues) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const scored_pair> pairs) override;
    void complete(const query_batch& batch, std::uint64_t database_residues) override;

private:
    struct query_state {
        hit_list best;
        /// Lower scores fail the E-value limit whatever the target. Such hits could only displace others that fail.
        int significant = 1;
    };

    [[nodiscard]] std::shared_ptr<const kept_target> keep(database_chunk& chunk, std::size_t index) const;

    hit_filter filter_;
    const io::sequence_chunk& queries_;
    observer& listener_;
    std::optional<statistics> statistics_;
    bool keeps_residues_;
    hit_writer writer_;
    std::mutex mutex_;
    std::vector<query_state> states_;
    std::size_t cut_lists_ = 0;
};

}  // namespace swsearch
