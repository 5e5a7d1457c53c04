// How to search, apart from what, on which devices, and where the results go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "io/search_mode.hpp"
#include "scheduler/options.hpp"
#include "search/portion.hpp"
#include "search/query/frames.hpp"

namespace swsearch {

/// Both ends are included.
struct integer_range {
    std::int64_t least;
    std::int64_t most = INT64_MAX;
};

/// What the program and the API accept. The search takes it for granted.
namespace allowed {
inline constexpr integer_range gap_open{0, gap_costs::largest};
inline constexpr integer_range gap_extend{1, gap_costs::largest};
inline constexpr integer_range reward{1, gap_costs::largest};
inline constexpr integer_range penalty{-gap_costs::largest, -1};
inline constexpr integer_range threads{1, 4096};
inline constexpr integer_range rounds{1, 100};
}  // namespace allowed

/// What is not set is inferred from the inputs, or takes BLAST+'s default for the mode.
struct scoring_choice {
    std::optional<io::search_mode> mode;
    std::optional<std::string> matrix;  ///< a name or a file
    std::optional<int> gap_open;
    std::optional<int> gap_extend;
    bool linear_gaps = false;  ///< for blastn, in their place: each letter of a gap costs reward / 2 - penalty
    std::optional<int> reward;
    std::optional<int> penalty;
    strands strand = strands::both;
    int query_code = 1;
    int database_code = 1;
    bool mask_lower_case = false;
};

enum class rank_by : std::uint8_t { score, evalue };

/// As the user gave them. hit_rules fills in the defaults.
struct hit_limits {
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
    static constexpr double default_evalue = 10;

    std::size_t max_hits = 500;          ///< for each query
    std::optional<double> max_evalue{};  ///< infinity for no limit; the default applies only if there are E-values
    int min_score = 1;
    std::optional<std::uint64_t> database_residues{};  ///< to assume for E-values
    bool plain = false;                                ///< gives the next four the textbook's defaults
    std::optional<std::size_t> max_alignments{};       ///< for each pair
    std::optional<bool> composition{};
    std::optional<rank_by> rank{};
    std::optional<double> max_drop{};  ///< in bits; infinity for no limit
    bool drops_as_blast = false;       ///< whether `max_drop` has BLAST+'s default
    bool keep_ties = false;
    /// Percentages.
    double min_identity = 0;
    double min_query_cover = 0;
    double min_target_cover = 0;
    int word_size = 0;              ///< identical bases that an alignment must have in a row; 0 for none
    std::size_t culling_limit = 0;  ///< 0 for none

    [[nodiscard]] double evalue_limit() const { return max_evalue.value_or(default_evalue); }
    [[nodiscard]] bool wants_composition() const { return composition.value_or(!plain); }
    [[nodiscard]] bool wants_evalue_rank() const { return rank ? rank == rank_by::evalue : !plain; }
    [[nodiscard]] bool has_shape_limits() const {
        return min_identity + min_query_cover + min_target_cover + word_size > 0;
    }
    /// How many targets are chosen by their rank. Culling comes before the limit on hits, and so needs them all.
    [[nodiscard]] std::size_t chosen_targets() const { return culling_limit > 0 ? unlimited : max_hits; }
};

struct iteration_choice {
    std::size_t rounds = 1;  ///< at most
    double inclusion_evalue = 0.002;
};

struct search_settings {
    scoring_choice scoring;
    hit_limits limits;
    iteration_choice iteration{};
    portion shard;  ///< of the queries
    std::size_t chunk_size = 8192;
    scheduling::task_order order = scheduling::task_order::fifo;
    std::size_t wait_tasks = 0;
};

}  // namespace swsearch
