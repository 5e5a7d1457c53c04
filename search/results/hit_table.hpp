#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "search/method.hpp"
#include "search/observer.hpp"
#include "search/options.hpp"
#include "search/results/collector.hpp"
#include "search/results/hit_list.hpp"
#include "search/results/hit_writer.hpp"

namespace swsearch {

/// Keeps each query's best hits, and writes those that pass the filter when the database has been read.
class hit_table final : public collector {
public:
    /// All arguments must outlive this. Throws io::error for a query that the format cannot hold.
    hit_table(const search_options& options, const search_method& method, const io::sequence_chunk& queries,
              std::size_t queries_of_all_shards, io::output_file& out, observer& listener);

    [[nodiscard]] demands needs() const override { return {.in_order = false, .chunk_sequences = SIZE_MAX}; }
    void begin() override;
    void restore(scheduling::message_reader& in) override;
    void save(scheduling::message_writer& out) override;
    [[nodiscard]] std::vector<int> floors(const query_batch& batch, std::uint64_t database_residues) override;
    void take(database_chunk& chunk, const query_batch& batch, std::span<const pair_hit> pairs) override;
    void complete(const query_batch& batch, database_size database) override;
    void finish(const query_batches& batches, database_size database) override;

private:
    struct query_state {
        hit_list best;
        /// Lower scores fail the filter whatever the target. Such hits could only displace others that fail.
        int passing;
    };

    [[nodiscard]] std::shared_ptr<const kept_target> keep(database_chunk& chunk, const pair_hit& pair) const;
    /// Empties the list of one of the batch's queries, and returns the hits that pass.
    [[nodiscard]] std::vector<reported_hit> select(const query_batch& batch, std::uint32_t index,
                                                   database_size database);
    void write_with_targets_first(const query_batches& batches, database_size database);
    void write(std::size_t query, std::vector<reported_hit> hits);

    hit_filter filter_;
    double max_evalue_;
    const search_method& method_;
    const io::report_format& format_;
    io::report_context context_;
    const io::sequence_chunk& queries_;
    observer& listener_;
    bool keeps_residues_;
    bool is_last_shard_;
    std::mutex mutex_;
    std::vector<query_state> states_;
    std::size_t cut_lists_ = 0;
    hit_writer writer_;
};

}  // namespace swsearch
