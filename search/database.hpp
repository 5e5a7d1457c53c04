#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/output_file.hpp"
#include "io/sequences.hpp"
#include "search/observer.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

/// Streams some files once, as one database, and counts it. Throws io::error, also if they hold no sequence.
class database_reader {
public:
    /// Reads the first records.
    database_reader(std::vector<std::string> paths, io::reader_options options);
    explicit database_reader(io::sequence_chunk all) : held_(std::move(all)) {}

    /// The first records, until next() is called.
    [[nodiscard]] const io::sequence_chunk& sample() const { return held_; }
    /// An empty chunk at the end.
    [[nodiscard]] io::sequence_chunk next(io::chunk_limits limits);

    [[nodiscard]] database_size read_so_far() const { return size_; }
    /// The share of the files that has been read, unless one is a pipe.
    [[nodiscard]] std::optional<double> progress() const;

private:
    /// Adds records from the files, in turn, until the chunk reaches a limit or the last file ends.
    void fill(io::sequence_chunk& chunk, io::chunk_limits limits);

    std::vector<std::string> paths_;
    std::vector<double> bytes_before_;  ///< each file, and the end; empty if a size is unknown
    io::reader_options options_;
    std::size_t current_ = 0;
    std::unique_ptr<io::sequence_reader> reader_;
    bool reader_had_records_ = false;
    io::sequence_chunk held_;
    std::size_t held_next_ = 0;
    database_size size_;
};

/// Writes the database to `out` as a .swdb file.
database_size pack_database(const std::vector<std::string>& paths, io::output_file& out, observer& listener);

}  // namespace swsearch
