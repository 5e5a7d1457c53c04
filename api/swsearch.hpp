// Exact Smith-Waterman search of sequences in memory or in files. It finds what the swsearch program does.
// Everything here throws std::invalid_argument for a bad option or sequence, and std::runtime_error for any other
// failure.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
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

/// Such as "0.3.0".
[[nodiscard]] std::string_view version();

/// A file that is bad, or that the system could not read or write.
struct file_error : std::runtime_error {
    file_error(const std::string& message, int system_code) : std::runtime_error(message), code(system_code) {}

    int code;  ///< errno, or 0 if the contents are at fault
};

struct out_of_memory : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The caller asked for a stop.
struct stopped : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// An option's value: as it would be typed, or as a number or a flag.
using option_value = std::variant<bool, std::int64_t, double, std::string>;

/// The program's options, by their long names without the two dashes, such as {{"iterations", 3}, {"strand", "plus"}}.
using named_options = std::map<std::string, option_value>;

enum class scope : std::uint8_t { engine, database, search };

/// What takes the option of that name. None if there is no such option, or only the program has it.
[[nodiscard]] std::optional<scope> scope_of(std::string_view name);

struct progress {
    std::size_t round;
    std::size_t rounds;           ///< at most
    std::optional<double> share;  ///< of the round; not known for a pipe
};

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
    std::optional<std::size_t> max_hsps{};  ///< alignments for each pair, each of which is a `hit`; by default all
    std::optional<bool> composition{};      ///< by default on
    std::optional<hit_order> rank{};        ///< by default E-values
    bool keep_ties = false;
    /// Percentages.
    double min_identity = 0;
    double min_query_cover = 0;
    double min_target_cover = 0;
    named_options named{};  ///< any of a search's, such as {"max-drop", 50}; they go before the members above
    std::stop_token stop{};
    std::function<void(const progress&)> on_progress{};  ///< may be called on any thread
    bool plain = false;  ///< the textbook's defaults: one alignment, no composition, rank by score, any drop
};

struct record {
    std::string header;  ///< its first word is the ID
    std::string letters;
};

/// What to read: files, or text.
struct input {
    input(std::vector<std::string> paths) : names(std::move(paths)) {}  // NOLINT(*-explicit-*)
    input(std::initializer_list<std::string> paths) : names(paths) {}

    /// All that a file could hold, in any of the program's formats. Messages call it `name`.
    [[nodiscard]] static input text(std::string name, std::string contents);

    std::vector<std::string> names;
    std::shared_ptr<const std::string> contents{};  ///< null for files
};

/// What is known of a sequence apart from its letters.
struct label {
    std::string id;
    std::string title;  ///< as in the column stitle
    std::size_t length;
};

/// One sequence's part in a hit, as BLAST+ would print it.
struct segment {
    std::size_t index;  ///< among the queries or the targets
    std::size_t start;  ///< from 1, and above `end` on a minus strand
    std::size_t end;    ///< inclusive
    int frame;
    std::string aligned;  ///< upper-case letters and '-'
};

using column_value = std::variant<std::int64_t, double, std::string>;

/// One alignment.
struct hit {
    struct details;

    /// Any column of the program's table, such as "sseqid", "pident" or "cigar".
    [[nodiscard]] column_value operator[](std::string_view column) const;

    segment query;
    segment target;
    int score;
    double bits;
    double evalue;
    std::shared_ptr<const details> row{};  ///< what the columns are made from
};

struct score_matrix {
    std::size_t targets;
    std::size_t queries;
    std::vector<int> scores;  ///< [target][query]
};

/// Sequences or profiles to search for. It never changes, and copies share it.
class query_set {
public:
    /// Views sequences, whose letters must outlive it.
    template <std::convertible_to<std::span<const std::string_view>> sequences>
    query_set(const sequences& viewed) : query_set(view(viewed)) {}  // NOLINT(*-explicit-*)

    [[nodiscard]] static query_set own(std::vector<record> records);
    /// As the program's --query and --profile read them.
    [[nodiscard]] static query_set load(const input& source, const warning_handler& warn = {});
    [[nodiscard]] static query_set load_profiles(const input& source, const warning_handler& warn = {});

    [[nodiscard]] std::vector<label> labels() const;

private:
    friend class engine;
    struct contents;

    explicit query_set(std::shared_ptr<const contents> shared) : contents_(std::move(shared)) {}
    [[nodiscard]] static query_set view(std::span<const std::string_view> sequences);

    std::shared_ptr<const contents> contents_;
};

/// Targets, for any number of searches. Sequences hold letters and '*'; an empty one has no hits.
/// It never changes, and copies share it. An engine keeps one that is in memory on its GPUs, as far as it fits.
class database {
public:
    /// The letters must outlive the database.
    [[nodiscard]] static database view(std::span<const std::string_view> sequences);
    [[nodiscard]] static database own(std::vector<std::string> sequences);
    [[nodiscard]] static database own_records(std::vector<record> records);
    /// Reads any files that the program takes, as one. Records without residues are left out, with a warning.
    /// A file that cannot be read or parsed is a std::runtime_error.
    [[nodiscard]] static database load(const input& source, const warning_handler& warn = {},
                                       const named_options& named = {}, const std::stop_token& stop = {});
    /// The same, but each search reads the files anew, so they may be of any size. It has no size or records.
    [[nodiscard]] static database stream(const input& source, const named_options& named = {});
    /// Whether there is a file or a BLAST database of that name.
    [[nodiscard]] static bool exists(const std::string& name);

    [[nodiscard]] std::size_t size() const;
    /// Empty if the target came without one.
    [[nodiscard]] std::string_view header(std::size_t index) const;
    [[nodiscard]] std::string_view letters(std::size_t index) const;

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
    /// cores that the process may use. `named` has any of the program's options for hardware, such as {"devices",
    /// "0,1"}.
    explicit engine(hardware devices = hardware::automatic, std::optional<int> threads = {},
                    const named_options& named = {});

    /// Hits come query by query, the best first.
    [[nodiscard]] std::vector<hit> search(const query_set& queries, const database& targets,
                                          const options& chosen = {}) const;
    /// Every pair's raw score. No limit on hits applies.
    [[nodiscard]] score_matrix score(const query_set& queries, const database& targets,
                                     const options& chosen = {}) const;
    /// Writes a file, or a folder of A3M files, as the program's --out and --outfmt do.
    void write(const std::string& path, const std::string& format, const query_set& queries, const database& targets,
               const options& chosen = {}) const;

private:
    struct hardware_state;

    std::shared_ptr<hardware_state> state_;
};

/// One search, on an engine of its own.
[[nodiscard]] std::vector<hit> search(std::span<const std::string_view> queries,
                                      std::span<const std::string_view> targets, const options& chosen = {});

}  // namespace swsearch::api
