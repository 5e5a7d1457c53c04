// Aligning a list of pairs: what the CPU and CUDA back ends both offer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch {

struct pair_to_align {
    std::uint32_t query;
    letter_range rows;  ///< of the query; not empty
    std::string_view target;
    int score;      ///< no local alignment scores more
    bool is_exact;  ///< whether one is known to have that score
    alignment_rules rules;
    /// If there are any, they are all that the pair has for seed_floor(rules.least_score) or less; see seeds.hpp.
    std::vector<box> seeds{};
};

/// Queries share one scheme, and pairs one rule for fits. What the spans refer to must stay as it is until readback has
/// returned.
struct align_request {
    std::span<const profile> queries;
    std::span<const pair_to_align> pairs;  ///< those of one query should stand together
};

/// Neighbouring columns of an alignment that are of one kind, by the letters in alignment.hpp.
struct column_run {
    char kind;
    std::uint32_t length;

    bool operator==(const column_run&) const = default;
};

/// Its ranges count from the pair's first row and first target letter.
struct traced_alignment {
    int score;
    letter_range query;
    letter_range target;
    std::vector<column_run> columns;

    bool operator==(const traced_alignment&) const = default;
};

/// What reference_alignments gives for a pair, or nothing if the back end has declined it.
using pair_alignments = std::optional<std::vector<traced_alignment>>;

/// Serves one request at a time, through its three stages in order. Each may throw scanner_failure.
class batch_aligner {
public:
    batch_aligner() = default;
    batch_aligner(const batch_aligner&) = delete;
    batch_aligner& operator=(const batch_aligner&) = delete;
    virtual ~batch_aligner() = default;

    virtual void download(const align_request& request) = 0;
    /// May end early, leaving the result incomplete, once `stop` is requested.
    virtual void compute(const std::stop_token& stop) = 0;
    /// An entry for each pair.
    virtual std::vector<pair_alignments> readback() = 0;
};

[[nodiscard]] inline traced_alignment as_traced(const scored_alignment& found) {
    const alignment& path = found.path;
    const auto range = [](std::size_t begin, std::size_t end) {
        return letter_range{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    };
    traced_alignment made{
        found.score, range(path.query_begin, path.query_end), range(path.target_begin, path.target_end), {}};
    for (const char kind : path.columns) {
        if (made.columns.empty() || made.columns.back().kind != kind) {
            made.columns.push_back({.kind = kind, .length = 0});
        }
        ++made.columns.back().length;
    }
    return made;
}

/// The opposite.
[[nodiscard]] inline alignment path_of(letter_range query, letter_range target, std::span<const column_run> columns) {
    alignment path{query.begin, query.end, target.begin, target.end, {}};
    for (const auto [kind, length] : columns) {
        path.columns.append(length, kind);
    }
    return path;
}

}  // namespace swsearch
