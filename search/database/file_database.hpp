#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/output_file.hpp"
#include "search/database/database.hpp"
#include "search/observer.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

/// Files that are streamed, as one, for each search.
class file_database final : public database {
public:
    explicit file_database(std::vector<std::string> paths) : paths_(std::move(paths)) {}

    /// Throws io::error if a file is not there. The reader throws it for files of proteins and of nucleotides together.
    [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override;
    [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& stop) const override;
    [[nodiscard]] std::vector<std::string> files() const override { return paths_; }

private:
    std::vector<std::string> paths_;
};

/// Writes the database to `out` as a .swdb file.
database_size pack_database(const database& source, io::output_file& out, observer& listener);

}  // namespace swsearch
