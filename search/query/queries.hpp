#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/sequences.hpp"
#include "search/observer.hpp"
#include "search/portion.hpp"

namespace swsearch {

inline constexpr std::size_t longest_query = 10'000'000;
inline constexpr std::size_t most_query_residues = 2'000'000'000;

struct query_set {
    std::string name;  ///< for messages
    io::sequence_chunk records;
};

/// Reads all queries. Throws io::error for any that pass a limit.
[[nodiscard]] query_set read_queries(const std::vector<std::string>& paths, observer& listener);

/// One of some contiguous runs with about equal numbers of residues. It may be empty.
[[nodiscard]] io::sequence_chunk shard_of(const io::sequence_chunk& queries, portion shard);

}  // namespace swsearch
