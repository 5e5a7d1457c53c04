// Exact Smith-Waterman search of sequences in memory. It finds what the swsearch program does.
// Everything here throws std::invalid_argument for a bad option or sequence, and std::runtime_error for any other
// failure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace swsearch::api {

enum class search_mode : std::uint8_t { blastp, blastn, blastx, tblastn };

enum class hit_order : std::uint8_t { score, evalue };

enum class hardware : std::uint8_t {
    automatic,  ///< every usable GPU, else the CPU
    gpu,
    cpu,
};

/// May be called on any thread.
using warning_handler = std::function<void(const std::string&)>;

/// What is not set is inferred, or takes the program's default.
struct options {
    std::optional<search_mode> mode{};
    std::optional<std::string> matrix{};  ///< a name or a file
    std::optional<int> gap_open{};        ///< a gap of length k costs open + k × extend
    std::optional<int> gap_extend{};
    std::optional<int> reward{};
    std::optional<int> penalty{};
    std::size_t max_hits = 500;  ///< for each query
    double max_evalue = 10;
    int min_score = 1;
    hardware devices = hardware::automatic;  ///< an engine ignores this and `threads`, since it has its own
    std::optional<int> threads{};
    warning_handler warn{};
    std::size_t max_hsps = 1;  ///< alignments for each pair, each of which is a `hit`; SIZE_MAX for all
    bool composition = false;
    std::optional<hit_order> rank{};
    bool keep_ties = false;
    /// Percentages.
    double min_identity = 0;
    double min_query_cover = 0;
    double min_target_cover = 0;
};

/// One sequence's part in a hit, as BLAST+ would print it.
struct segment {
    std::size_t index;  ///< among the queries or the targets
    std::size_t start;  ///< from 1, and above `end` on a minus strand
    std::size_t end;    ///< inclusive
    int frame;
    std::string aligned;  ///< upper-case letters and '-'
};

struct hit {
    segment query;
    segment target;
    int score;
    double bits;
    double evalue;
};

/// Targets in memory, for any number of searches. Sequences hold letters and '*'; an empty one has no hits.
/// It never changes, and copies share it.
class database {
public:
    /// The letters must outlive the database.
    [[nodiscard]] static database view(std::span<const std::string_view> sequences);
    [[nodiscard]] static database own(std::vector<std::string> sequences);
    /// Reads any files that the program takes, as one. Records without residues are left out, with a warning.
    /// A file that cannot be read or parsed is a std::runtime_error.
    [[nodiscard]] static database load(const std::vector<std::string>& paths, const warning_handler& warn = {});

    [[nodiscard]] std::size_t size() const;
    /// Empty unless the target came from a file.
    [[nodiscard]] std::string_view header(std::size_t index) const;

private:
    friend class engine;
    struct contents;

    explicit database(std::shared_ptr<const contents> shared) : contents_(std::move(shared)) {}

    std::shared_ptr<const contents> contents_;
};

/// Open devices, for any number of searches with any scoring. Copies share them, and searches from several threads take
/// turns. A search that fails leaves the engine usable.
class engine {
public:
    /// The devices open in the background, so a GPU that is not usable fails the searches. `threads` defaults to the
    /// cores that the process may use.
    explicit engine(hardware devices = hardware::automatic, std::optional<int> threads = {});

    /// Hits come query by query, the best first.
    [[nodiscard]] std::vector<hit> search(std::span<const std::string_view> queries, const database& targets,
                                          const options& chosen = {}) const;

private:
    struct hardware_state;

    std::shared_ptr<hardware_state> state_;
};

/// One search, on an engine of its own.
[[nodiscard]] std::vector<hit> search(std::span<const std::string_view> queries,
                                      std::span<const std::string_view> targets, const options& chosen = {});

}  // namespace swsearch::api
