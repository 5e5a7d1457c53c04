// Bit scores and E-values, as BLAST+ computes them without its composition adjustment.
#pragma once

#include <atomic>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "io/search_mode.hpp"
#include "search/statistics/gumbel_parameters.hpp"

namespace swsearch {

/// Turns a profile's score into the one that is as rare under the matrix.
struct score_line {
    double slope = 1;
    double shift = 0;

    [[nodiscard]] double at(double score) const { return slope * score + shift; }
};

struct pair_lengths {
    std::size_t query;
    std::size_t target;
    /// From this score on, the target counts as no longer than the query.
    int exact_copy_score = INT_MAX;
    score_line calibration{};  ///< of the query
};

struct database_size {
    std::uint64_t sequences = 0;
    std::uint64_t residues = 0;
    bool is_whole = true;  ///< or else of the database's start
};

/// A raw score, and what composition takes from it.
struct discounted_score {
    discounted_score(int raw_score, double taken = 0) : raw(raw_score), discount(taken) {}  // NOLINT(*-explicit-*)

    int raw;
    double discount;

    [[nodiscard]] double fair() const { return raw - discount; }
};

struct search_space {
    double length_adjustment;  ///< what is taken from every sequence
    double cells;
};

/// Spouge's finite-size correction: the number of cells in which an alignment of that score has room to start.
[[nodiscard]] double alignment_area(const gumbel_parameters& parameters, double score, pair_lengths lengths);

/// The lengths of a pair are those of its frames. The size of a database counts its own letters, translated or not.
class statistics {
public:
    /// Unless it is 0, `fixed_space` is the number of cells for every E-value.
    statistics(const gumbel_parameters& parameters, io::search_mode mode, std::uint64_t fixed_space = 0);

    [[nodiscard]] double bits(discounted_score score, score_line calibration = {}) const;
    /// Never below that of the raw score. Of a database that is not whole, it is a lower bound.
    [[nodiscard]] double evalue(discounted_score score, pair_lengths lengths, database_size database) const;
    /// A lower bound on the E-value, for any target that is at least as long as `lengths` says.
    [[nodiscard]] double least_evalue(int score, pair_lengths lengths, database_size database) const;
    /// The factor in all of a query's E-values that depends on the database.
    [[nodiscard]] double weight_of(database_size database, std::size_t query_length) const;
    /// For reports. Unless it is fixed, only blastn's E-values rest on it.
    [[nodiscard]] search_space adjusted_space(double query_length, database_size database) const;
    [[nodiscard]] const gumbel_parameters& parameters() const { return parameters_; }

private:
    /// Whether a query's E-values are the same for targets of every length.
    [[nodiscard]] bool has_one_space() const { return mode_ == io::search_mode::blastn || fixed_space_ > 0; }
    [[nodiscard]] double aligned_residues(database_size database) const;
    [[nodiscard]] double unclamped_evalue(discounted_score score, pair_lengths lengths, database_size database) const;
    [[nodiscard]] double chance_per_cell(discounted_score score, score_line calibration) const;

    gumbel_parameters parameters_;
    io::search_mode mode_;
    double fixed_space_;
    /// Per target residue, by score, or 0 until it is needed. A short search would wait for all of them.
    std::shared_ptr<std::vector<std::atomic<double>>> least_room_;
};

}  // namespace swsearch
