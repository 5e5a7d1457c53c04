// Bit scores and E-values, with Spouge's finite-size correction, as blastp computes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/gumbel_parameters.hpp"

namespace swsearch {

struct pair_lengths {
    std::size_t query;
    std::size_t target;
};

class statistics {
public:
    explicit statistics(const gumbel_parameters& parameters);

    [[nodiscard]] double bits(int score) const;
    /// Proportional to the database's size.
    [[nodiscard]] double evalue(int score, pair_lengths lengths, std::uint64_t database_residues) const;
    /// A lower bound on the E-value, over all target lengths.
    [[nodiscard]] double least_evalue(int score, std::size_t query_length, std::uint64_t database_residues) const;

private:
    /// How much of a sequence an alignment of some score leaves free, taking its length as normally distributed.
    struct room {
        double expected;
        double chance_of_any;
    };

    [[nodiscard]] room room_in(double length, int score) const;
    [[nodiscard]] double spread(linear_fit fit, int score) const;
    [[nodiscard]] double least_room_per_residue(int score) const;

    gumbel_parameters parameters_;
    std::vector<double> least_room_;  ///< by score
};

}  // namespace swsearch
