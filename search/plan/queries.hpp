// The queries: reading them, dividing them into shards, and the mode that their letters suggest.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <optional>
#include "io/search_mode.hpp"
#include "io/sequences.hpp"
#include "io/text/alignment_reader.hpp"
#include "search/database/database.hpp"
#include "search/letters/letter_census.hpp"
#include "search/request/observer.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

inline constexpr std::size_t longest_query = 100'000'000;
inline constexpr std::size_t most_query_residues = 2'000'000'000;
/// Each takes 120 bytes.
inline constexpr std::size_t most_profile_positions = 100'000'000;

struct query_set {
    std::string name;  ///< for messages
    io::sequence_chunk records;
    /// None, or for each record the alignment whose query it is.
    std::vector<std::shared_ptr<const io::stacked_alignment>> alignments{};

    void add(io::stacked_alignment alignment);
};

/// Reads all queries. Throws io::error for any that pass a limit.
[[nodiscard]] query_set read_queries(const std::vector<std::string>& paths, observer& listener,
                                     std::size_t most_residues = most_query_residues, const record_edits& edits = {});
[[nodiscard]] query_set read_queries_of(const database& source, observer& listener,
                                        std::size_t most_residues = most_query_residues);
/// Takes one of the two limits above, and throws io::error under `name`.
void require_within(const io::sequence_chunk& queries, std::size_t most_residues, const std::string& name);
/// The same from files of alignments, each of which is a query. `contents` is as in io::reader_options.
[[nodiscard]] query_set read_aligned_queries(const std::vector<std::string>& paths, observer& listener,
                                             const std::string* contents = nullptr);

/// One of some contiguous runs with about equal numbers of residues. It may be empty.
[[nodiscard]] query_set shard_of(const query_set& queries, portion shard);

/// The given mode, or else the one that the letters suggest. It warns if that is a close call, and of nucleotides that
/// will be searched as protein.
[[nodiscard]] io::search_mode settle_mode(std::optional<io::search_mode> given, const io::sequence_chunk& queries,
                                          const database_sample& database, observer& listener);

/// Throws io::error, with the place, if the chunk has a residue that is no nucleotide code.
void require_nucleotides(const io::sequence_chunk& chunk, io::search_mode mode);

/// The same, if the mode's targets are nucleotides.
inline void require_targets(const io::sequence_chunk& chunk, io::search_mode mode) {
    if (has_nucleotide_targets(mode)) {
        require_nucleotides(chunk, mode);
    }
}

}  // namespace swsearch
