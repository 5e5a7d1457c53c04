// Scoring every query against every target: what the CPU and CUDA back ends both offer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/fit.hpp"
#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch {

class word_index;

/// Sequences are non-empty and hold letters and '*'. Queries share one scheme, and no perfect score may
/// pass 2^31 - 1. What the spans refer to must stay as it is until readback has returned.
struct scan_request {
    static constexpr std::size_t everything = SIZE_MAX;

    std::span<const profile> queries;
    std::span<const std::string_view> targets;
    std::span<const int> floors;  ///< for each query, the least score worth reporting; at least 1
    /// A pair may be left out if this many other targets score higher with its query, and a window if another of its
    /// pair does. At least 1. With `everything`, nothing is.
    std::size_t wanted = everything;
    /// If set, the targets will come again, and stay where and as they are while this lives. A scanner may keep them.
    std::shared_ptr<const void> lasting{};
    /// Of the queries. If set, only alignments with such a word count, and everything must be wanted. Pairs without one
    /// may be left out, and scores may be upper bounds. The caller adds a margin to each window for the paths to and
    /// from its words that score below 0.
    const word_index* words = nullptr;
    /// If set, everything must be wanted, and two long sequences may give seeds (seeds.hpp) in place of exact scores.
    bool takes_seeds = false;
    /// Unless it is local, everything must be wanted. Scores are then upper bounds, and windows hold every fit that
    /// reaches the floor or is within the edits.
    fit_rule fit{};
    /// If set, every pair gets the score of its best fit instead, however low that is.
    bool scores_fits = false;

    [[nodiscard]] const scoring_scheme& scheme() const { return queries.front().scheme(); }
};

struct scored_pair {
    std::uint32_t query;
    std::uint32_t target;
    int score;

    auto operator<=>(const scored_pair&) const = default;
};

/// A window with this score is a seed.
inline constexpr int seed_score = 0;

struct found_pair : scored_pair {
    /// The letters of the target that were scored.
    letter_range window;
    /// The positions of the query that were scored, or some that hold all of the pair's best alignments.
    letter_range rows;
    /// If so, the score is an upper bound, and the result has the seeds that lie in the window.
    bool has_seeds = false;
};

struct scan_result {
    std::vector<found_pair> pairs;
    std::uint64_t rescored_cells = 0;  ///< of pairs that a first pass left unsure
};

/// The hardware failed, or ran out of memory. Another scanner may still serve the request.
struct scanner_failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Knows no scoring of its own. Serves one request at a time, through its three stages in order.
class scanner {
public:
    scanner() = default;
    scanner(const scanner&) = delete;
    scanner& operator=(const scanner&) = delete;
    virtual ~scanner() = default;

    virtual void download(const scan_request& request) = 0;
    /// May end early, leaving the result incomplete, once `stop` is requested.
    virtual void compute(const std::stop_token& stop) = 0;
    /// Each pair whose exact score reaches its query's floor, in any order. A long target is scored in overlapping
    /// windows, each of which counts as a pair. Every alignment lies whole in one of them, and the first with the best
    /// score holds the target's own.
    virtual scan_result readback() = 0;
};

}  // namespace swsearch
