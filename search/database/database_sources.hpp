// Which of the names of a database are files, and which are BLAST databases.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/sequences.hpp"
#include "search/request/settings.hpp"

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

}  // namespace swsearch
