// Exact Smith-Waterman search of sequences in memory. It finds what the swsearch program does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch::api {

enum class search_mode : std::uint8_t { blastp, blastn, blastx, tblastn };

enum class hardware : std::uint8_t {
    automatic,  ///< every usable GPU, else the CPU
    gpu,
    cpu,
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
    hardware devices = hardware::automatic;
    std::optional<int> threads{};
    std::function<void(const std::string&)> warn{};  ///< may be called on any thread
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

/// Hits come query by query, the best first. Sequences hold letters and '*'; an empty one has no hits.
/// Throws std::invalid_argument for a bad option or sequence, and std::runtime_error for any other failure.
/// Each call opens the devices anew, so pass many queries at once.
[[nodiscard]] std::vector<hit> search(std::span<const std::string_view> queries,
                                      std::span<const std::string_view> targets, const options& chosen = {});

}  // namespace swsearch::api
