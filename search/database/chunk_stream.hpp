#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <unordered_map>
#include <vector>

#include "scheduler/clock.hpp"
#include "scheduler/region.hpp"
#include "search/database/database.hpp"
#include "search/request/observer.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

struct kept_target;

struct target_copies {
    std::weak_ptr<const kept_target> whole;
    std::size_t spent = 0;  ///< residues, on copies of several windows
};

struct database_chunk {
    std::shared_ptr<const io::sequence_chunk> sequences;
    length_range lengths;         ///< of its targets
    std::optional<double> share;  ///< of the database
    std::uint64_t number = 0;
    std::uint64_t first = 0;  ///< the number of targets before it
    scheduling::clock::time_point read_begin{};
    scheduling::clock::time_point read_end = scheduling::clock::now();
    /// The copies of its targets that candidates hold, so that all queries share one. Only callbacks use this.
    std::unordered_map<std::uint32_t, target_copies> copies{};
    /// Its residues as remote devices get them. Only the reader thread uses this.
    std::optional<scheduling::region> region{};
};

/// One pass over a database, in numbered chunks. One thread reads, while others may ask how far it has come.
class chunk_stream {
public:
    /// Reads the first records. Throws io::error, also if there are none. The arguments must outlive this.
    chunk_stream(const database& source, observer& listener);

    [[nodiscard]] const database& source() const { return source_; }
    /// Whether the database had all chunks in memory. Known once one has been asked for.
    [[nodiscard]] bool has_ready_chunks() const { return ready_ != nullptr; }
    /// Valid until a chunk is asked for.
    [[nodiscard]] database_sample sample() const;

    /// Null at the end.
    [[nodiscard]] std::shared_ptr<database_chunk> next(io::chunk_limits limits);
    /// Chunks of about `bytes` together, and at least one; none at the end. If the size of the database is known, the
    /// last wave is no smaller than the others. Chunks that are ready cost no memory, so any `bytes` but 0 takes them
    /// all.
    [[nodiscard]] std::vector<std::shared_ptr<database_chunk>> next_wave(io::chunk_limits limits, std::size_t bytes);
    /// Ends a wait for a silent pipe, with an error.
    void abandon() { stop_.request_stop(); }

    /// So far.
    [[nodiscard]] database_size size() const {
        const bool is_whole = ended_;
        return {.sequences = sequences_, .residues = residues_, .is_whole = is_whole};
    }
    /// Known once the database has ended.
    [[nodiscard]] std::optional<std::uint64_t> total_chunks() const {
        return ended_ ? std::optional(chunks_) : std::nullopt;
    }

private:
    /// Adds records from the reader until the chunk reaches a limit or the database ends.
    void fill(io::sequence_chunk& chunk, io::chunk_limits limits);
    // These give the next chunk without its place, or null at the end.
    [[nodiscard]] std::shared_ptr<database_chunk> read(io::chunk_limits limits);
    [[nodiscard]] std::shared_ptr<database_chunk> take_ready() const;

    const database& source_;
    std::stop_source stop_;
    std::unique_ptr<io::sequence_reader> reader_;
    io::sequence_chunk held_;
    std::size_t held_next_ = 0;
    std::shared_ptr<const std::vector<ready_chunk>> ready_;
    std::size_t ready_residues_ = 0;
    std::uint64_t chunks_ = 0;
    double share_ = 0;
    std::atomic<std::uint64_t> sequences_ = 0;
    std::atomic<std::uint64_t> residues_ = 0;
    std::atomic<bool> ended_ = false;
};

}  // namespace swsearch
