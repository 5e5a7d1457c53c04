// A hit, as every report format takes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/search_mode.hpp"

namespace swsearch::io {

/// One sequence's part in a hit. The last three members are set only if the format needs the alignment.
struct hit_side {
    std::string_view header;
    std::size_t length = 0;
    int frame = 1;          ///< as BLAST+ prints it: negative on the minus strand
    std::size_t start = 0;  ///< from 1, and above `end` on the minus strand
    std::size_t end = 0;    ///< inclusive
    std::string aligned{};  ///< upper-case letters and '-'

    /// The number of the sequence's own letters from start to end.
    [[nodiscard]] std::size_t span() const { return (start < end ? end - start : start - end) + 1; }
};

/// How many of the query's letters are in any alignment of a pair.
struct pair_coverage {
    std::size_t letters = 0;
    std::size_t unique = 0;  ///< in blastn: the same if each letter of the target serves only its best alignment
};

/// In blastn the query is always on its plus strand.
struct hit_row {
    search_mode mode = search_mode::blastp;
    hit_side query;
    hit_side target;
    std::string_view query_letters{};  ///< all of them
    bool is_first = true;              ///< among its query's hits
    bool is_further = false;           ///< whether it follows another alignment of its pair
    int score = 0;
    double bits = 0;
    double evalue = 0;
    std::string positive{};           ///< for each column, '+' if it is a pair that scores above 0, else ' '
    std::uint64_t target_number = 0;  ///< its place in the database
    std::size_t rank = 0;             ///< the target's place among the query's
    std::size_t rank_in_pair = 0;
    bool ends_pair = true;
    pair_coverage coverage{};  ///< only if the format needs it

    [[nodiscard]] std::size_t length() const { return query.aligned.size(); }
    /// In nucleotides U is T.
    [[nodiscard]] bool identical(std::size_t column) const;
    /// M, I for a letter that only the query has, or D.
    [[nodiscard]] char operation(std::size_t column) const;
    /// What BLAST+ prints between the two sequences.
    [[nodiscard]] std::string midline() const;
};

struct hit_counts {
    explicit hit_counts(const hit_row& hit);

    std::size_t identities = 0;
    std::size_t positives = 0;
    std::size_t gaps = 0;
    std::size_t gap_runs = 0;
};

/// Without clipping. `backwards` starts at the alignment's last column.
[[nodiscard]] std::string cigar(const hit_row& hit, bool backwards = false);

}  // namespace swsearch::io
