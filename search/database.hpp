#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/output_file.hpp"
#include "io/sequences.hpp"
#include "search/observer.hpp"

namespace swsearch {

struct database_size {
    std::uint64_t sequences = 0;
    std::uint64_t residues = 0;
};

/// Streams a database once, and counts it.
class database_reader {
public:
    database_reader(const std::string& path, observer& listener);

    /// An empty chunk at the end. Throws io::error, also if the database turns out to be empty.
    [[nodiscard]] io::sequence_chunk next(io::chunk_limits limits);

    [[nodiscard]] database_size read_so_far() const { return size_; }
    [[nodiscard]] std::optional<double> progress() const { return reader_->progress(); }

private:
    std::unique_ptr<io::sequence_reader> reader_;
    database_size size_;
};

/// Writes the database at `path` to `out` as a .swdb file.
database_size pack_database(const std::string& path, io::output_file& out, observer& listener);

}  // namespace swsearch
