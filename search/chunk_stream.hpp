#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/region.hpp"
#include "scheduler/timeline.hpp"
#include "search/database.hpp"
#include "search/results/collector.hpp"

namespace swsearch {

struct streamed_chunk {
    database_chunk data;
    std::uint64_t number;
    std::optional<double> share;  ///< of the database
    scheduling::timeline::event reading;
    std::optional<scheduling::region> packed{};  ///< for other hosts
};

/// Cuts the database into numbered chunks, on one thread, while others ask how far it has come.
class chunk_stream {
public:
    chunk_stream(database_reader& database, io::program mode) : database_(database), mode_(mode) {}

    /// Chunks of about `bytes` together, and at least one; none at the end. If the size of the files is known, the last
    /// window is no smaller than the others.
    [[nodiscard]] std::vector<std::shared_ptr<streamed_chunk>> next_window(io::chunk_limits limits, std::size_t bytes);

    [[nodiscard]] std::uint64_t residues_so_far() const { return residues_; }
    /// The largest number until the database has ended. After that, any thread may ask the reader for its size.
    [[nodiscard]] std::uint64_t total_chunks() const { return total_chunks_; }

private:
    [[nodiscard]] std::shared_ptr<streamed_chunk> next_chunk(io::chunk_limits limits);

    database_reader& database_;
    io::program mode_;
    std::uint64_t chunks_ = 0;
    double share_ = 0;
    std::atomic<std::uint64_t> residues_ = 0;
    std::atomic<std::uint64_t> total_chunks_ = UINT64_MAX;
};

}  // namespace swsearch
