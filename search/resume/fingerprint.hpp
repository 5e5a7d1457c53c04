// What a checkpoint was made from.
#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "io/sequences.hpp"
#include "search/method.hpp"

namespace swsearch {

/// Hashes of all that can change the result. They are of contents, so files may be moved or copied.
struct fingerprint {
    std::uint64_t queries;
    std::uint64_t scoring;
    std::uint64_t output;
    std::uint64_t database;
};

/// Leaves the database's hash 0.
[[nodiscard]] fingerprint fingerprint_of(const search_options& options, const search_method& method,
                                         const io::sequence_chunk& queries);
/// Reads the files to their ends, unless stopped.
[[nodiscard]] std::uint64_t hash_files(const std::vector<std::string>& paths, const std::stop_token& stop = {});

}  // namespace swsearch
