// Which of the names of a database are files, and which are BLAST databases.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "search/database/database_choice.hpp"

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

}  // namespace swsearch
