#pragma once

#include <string>
#include <utility>
#include <vector>

#include "search/database/file_database.hpp"

namespace swsearch::test {

/// Headers and residues.
using records = std::vector<std::pair<std::string, std::string>>;

inline records read_records(const std::string& path, io::reader_options options, io::chunk_limits limits = {}) {
    records all;
    const auto reader = open_sequences(path, std::move(options));
    for (io::sequence_chunk chunk; (chunk = reader->next(limits)).size() > 0;) {
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            all.emplace_back(chunk.headers[i], chunk.residues[i]);
        }
    }
    return all;
}

}  // namespace swsearch::test
