// What a caller chooses: how to search, which targets, and on which devices. The search takes these values for checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/scoring/fit.hpp"
#include "io/search_mode.hpp"
#include "scheduler/options.hpp"
#include "search/letters/frames.hpp"

namespace swsearch {

/// Options that are wrong, or that do not suit the inputs.
class usage_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One of some equals: a shard among the shards, or a process among those that divide a host's devices.
struct portion {
    std::size_t index = 0;
    std::size_t count = 1;
};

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
    std::optional<bool> sensitive{};
    // request::settle turns these into those above.
    std::string task{};
    bool ungapped = false;
};

enum class rank_by : std::uint8_t { score, evalue };

/// As the user gave them. hit_rules fills in the defaults.
struct hit_limits {  // NOLINT(clang-analyzer-optin.performance.Padding): a search has one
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
    bool as_blast = false;             ///< whether `max_drop` has BLAST+'s default, and ties have its order
    bool keep_ties = false;
    /// Percentages.
    double min_identity = 0;
    double min_query_cover = 0;
    double min_target_cover = 0;
    int word_size = 0;              ///< identical bases that an alignment must have in a row; 0 for none
    std::size_t culling_limit = 0;  ///< 0 for none
    /// Whether an alignment goes if either sequence's part in it is all in lower case.
    std::optional<bool> soft_masking{};
    std::uint64_t search_space = 0;  ///< cells to assume for E-values; 0 for the true ones
    /// Whether an alignment goes if it lies within a better one of its pair on the query.
    bool keeps_best_of_pair = false;
    /// Either turns on BLAST+'s filter for best hits, in place of its culling.
    std::optional<double> best_hit_overhang{};
    std::optional<double> best_hit_edge{};
    aligned_part align = aligned_part::local;
    std::optional<int> max_edits{};

    [[nodiscard]] fit_rule fit() const { return {align, max_edits.value_or(fit_rule::any_edits)}; }
    [[nodiscard]] double evalue_limit() const { return max_evalue.value_or(default_evalue); }
    [[nodiscard]] bool wants_composition() const { return composition.value_or(!plain); }
    [[nodiscard]] bool wants_evalue_rank() const { return rank ? rank == rank_by::evalue : !plain; }
    [[nodiscard]] bool has_shape_limits() const {
        return min_identity + min_query_cover + min_target_cover + word_size > 0 || soft_masking == true;
    }
    /// Whether an alignment with one target can drop one with another.
    [[nodiscard]] bool culls() const { return culling_limit > 0 || best_hit_overhang || best_hit_edge; }
    /// How many targets are chosen by their rank. Culling comes before the limit on hits, and so needs them all.
    [[nodiscard]] std::size_t chosen_targets() const { return culls() ? unlimited : max_hits; }
};

struct iteration_choice {
    static constexpr std::int64_t most_rounds = 100;

    std::size_t rounds = 1;  ///< at most
    double inclusion_evalue = 0.002;
    bool as_psiblast = false;  ///< whether reports have that name, and the round's number
};

struct search_settings {
    scoring_choice scoring;
    hit_limits limits;
    iteration_choice iteration{};
    portion shard;  ///< of the queries
    std::size_t chunk_size = 8192;
    scheduling::task_order order = scheduling::task_order::fifo;
    std::size_t wait_tasks = 0;

    /// Whether positions score by their context. Rounds do so unless a matrix or another program's habits are asked
    /// for.
    [[nodiscard]] bool wants_context() const {
        return scoring.sensitive.value_or(iteration.rounds > 1 && !scoring.matrix && !limits.plain && !limits.as_blast);
    }
};

/// A record stays if one of its entries passes every list that is given.
struct target_filter {
    std::optional<std::vector<std::uint32_t>> taxa{};
    std::vector<std::uint32_t> unwanted_taxa{};
    std::string id_list{};  ///< a file; empty for none
    std::string unwanted_id_list{};
    std::string gi_list{};
    std::string unwanted_gi_list{};
    std::vector<std::uint32_t> named_taxa{};  ///< those above that came from no file, and so must each match
    bool keeps_to_listed_taxa = false;        ///< and leaves their descendants aside

    [[nodiscard]] bool keeps_all() const {
        return !taxa && unwanted_taxa.empty() && id_list.empty() && unwanted_id_list.empty() && gi_list.empty() &&
               unwanted_gi_list.empty();
    }
};

/// What is done to each record of an input as it is read.
struct record_edits {
    std::optional<letter_range> part{};  ///< the only letters that are searched
    bool parses_ids = false;             ///< as makeblastdb -parse_seqids does

    [[nodiscard]] bool change_anything() const { return part || parses_ids; }
};

struct database_choice {
    /// Files, or BLAST databases, of which one name may hold several between spaces.
    std::vector<std::string> names;
    /// Whether a BLAST database of nucleotides is wanted, or of proteins. If not set, a name must have only one.
    std::optional<bool> nucleotides{};
    /// Whether a BLAST database goes before a file of the same name, as makeblastdb leaves them.
    bool prefers_blast = false;
    target_filter filter{};
    record_edits edits{};
    bool maps = true;  ///< as in io::reader_options
};

struct device_choice {
    enum class rule : std::uint8_t {
        automatic,  ///< every usable GPU, else the CPU
        all_gpus,
        listed,
    };
    static constexpr int cpu = -1;

    rule choose = rule::automatic;
    std::vector<int> list{};  ///< numbers of GPUs, or `cpu`
    int threads = 1;
    bool divides_threads = false;             ///< whether processes that have the same cores share that number out
    std::string simd{};                       ///< an instruction set by name; empty for the fastest
    std::optional<std::size_t> gpu_memory{};  ///< bytes on each GPU
    cuda::arithmetic gpu_arithmetic = cuda::arithmetic::automatic;
    bool keeps_targets = false;  ///< whether GPUs set memory aside for databases that are searched again
    portion process{};           ///< this one among those that divide the same devices
};

}  // namespace swsearch
