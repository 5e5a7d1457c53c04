// Bit scores and E-values, as BLAST+ computes them without composition adjustment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/search_mode.hpp"
#include "search/statistics/gumbel_parameters.hpp"

namespace swsearch {

struct pair_lengths {
    std::size_t query;
    std::size_t target;
};

struct database_size {
    std::uint64_t sequences = 0;
    std::uint64_t residues = 0;
};

/// Spouge's finite-size correction: the number of cells in which an alignment of that score has room to start.
[[nodiscard]] double alignment_area(const gumbel_parameters& parameters, int score, pair_lengths lengths);

/// Lengths count the inputs' own letters, also where those are translated.
class statistics {
public:
    statistics(const gumbel_parameters& parameters, io::search_mode mode);

    [[nodiscard]] double bits(int score) const;
    [[nodiscard]] double evalue(int score, pair_lengths lengths, database_size database) const;
    /// A lower bound on the E-value, for any target in a database that starts with `so_far` or, if `is_whole`, is that.
    [[nodiscard]] double least_evalue(int score, std::size_t query_length, database_size so_far, bool is_whole) const;

private:
    [[nodiscard]] std::size_t aligned_length(std::size_t length, io::search_mode translated_in) const;
    [[nodiscard]] double adjusted_search_space(double query_length, database_size database) const;
    [[nodiscard]] double chance_per_cell(int score) const;

    gumbel_parameters parameters_;
    io::search_mode mode_;
    std::vector<double> least_room_;  ///< per target residue, by score
};

}  // namespace swsearch
