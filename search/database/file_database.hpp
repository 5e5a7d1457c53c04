#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/bytes/output_file.hpp"
#include "io/hash.hpp"
#include "io/sequences.hpp"
#include "search/database/database.hpp"
#include "search/request/observer.hpp"
#include "search/request/settings.hpp"
#include "search/statistics/statistics.hpp"

namespace swsearch {

namespace io::blast {
struct volume_set;
}

struct database_source {
    std::string path;                                      ///< or the names of the BLAST databases
    std::shared_ptr<const io::blast::volume_set> blast{};  ///< null for a file
};

/// All BLAST databases become one source, in the place of the first, so that a volume is read once.
/// Throws io::error. A missing file is left for its reader to report.
[[nodiscard]] std::vector<database_source> find_sources(const database_choice& choice);

/// Whether a search would find a file or a BLAST database under that name.
[[nodiscard]] bool names_database(const std::string& name);

/// Opens a file of text, BAM or a packed database, told by its contents. "-" is standard input.
[[nodiscard]] std::unique_ptr<io::sequence_reader> open_sequences(const std::string& path, io::reader_options options);

class entry_filter;

/// Files and BLAST databases that are streamed, as one, for each search.
class file_database final : public database {
public:
    explicit file_database(const std::vector<std::string>& paths, bool maps = true, const record_edits& edits = {});
    /// Follows aliases and reads the filter's lists. Throws io::error.
    explicit file_database(const database_choice& choice);

    /// Throws io::error if a file is not there. The reader throws it for files of proteins and of nucleotides together.
    [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override;
    [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& stop) const override;
    [[nodiscard]] std::vector<std::string> files() const override;
    [[nodiscard]] std::uint64_t selection() const override;

    /// The files, if the targets are just all their records. Otherwise none.
    [[nodiscard]] std::vector<std::string> whole_files() const;

private:
    [[nodiscard]] std::vector<std::string> source_files() const;

    std::vector<database_source> sources_;
    std::shared_ptr<const entry_filter> filter_;  ///< null if all pass
    record_edits edits_;
    bool maps_;
};

/// What one file would hold, in memory.
class text_database final : public database {
public:
    text_database(std::string name, std::shared_ptr<const std::string> contents)
        : name_(std::move(name)), contents_(std::move(contents)) {}

    [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override {
        options.contents = contents_.get();
        return open_sequences(name_, std::move(options));
    }
    [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& /*stop*/) const override {
        return io::hash(*contents_);
    }

private:
    std::string name_;
    std::shared_ptr<const std::string> contents_;
};

/// Writes the database to `out` as a .swdb file.
database_size pack_database(const database& source, io::output_file& out, observer& listener);

}  // namespace swsearch
