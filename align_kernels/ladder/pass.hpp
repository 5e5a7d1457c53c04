// What the ladder asks of a back end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "align_kernels/ladder/pieces.hpp"
#include "align_kernels/ladder/scanner.hpp"
#include "align_kernels/ladder/seeds.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch {

/// The sequences that passes refer to by index.
struct pass_input {
    std::span<const profile> queries;
    std::span<const std::string_view> pieces;
    std::span<const int> floors;
    score_range range;              ///< of all queries
    std::size_t wanted = SIZE_MAX;  ///< of each query's best targets, and of each of those only the best pieces
    const std::shared_ptr<const void>* lasting =
        nullptr;  ///< the request's, if it has one and the pieces are its targets

    [[nodiscard]] const scoring_scheme& scheme() const { return queries.front().scheme(); }
};

/// Some of the queries against some of the pieces.
struct pair_grid {
    std::vector<std::uint32_t> queries;
    std::vector<std::uint32_t> pieces;

    [[nodiscard]] static pair_grid whole(const pass_input& input);
    [[nodiscard]] std::uint64_t cells(const pass_input& input) const;
};

/// One way of scoring.
struct rung {
    int bits;                  ///< of a cell
    bool bounds;               ///< whether it computes the bound in bound.hpp, and so settles no pair that matters
    std::int64_t exact_below;  ///< a sum can leave the cell's range only after some score has reached this
    int slack = 0;             ///< what the kernel's value may lack of the bound
};

/// Letters of a long piece at which a bound was high. All of the pair's alignments that reach the floor end at such
/// letters or, if the value may have overflowed, run through them.
struct high_stretch : scored_pair {
    letter_range letters;
};

/// The letters of a target before a high stretch, at none of which an alignment that reaches the floor ends.
struct lead_in {
    const profile* query;
    int floor;
    std::string_view letters;
};

struct pass_result {
    std::vector<scored_pair> settled;     ///< exact scores that reach their floor
    std::vector<scored_pair> unsure;      ///< pairs that may reach it
    std::vector<pair_grid> untried{};     ///< left for wider cells, since they would only have overflowed
    std::vector<high_stretch> located{};  ///< in place of unsure pairs, where a back end can tell them
};

/// Some pairs on one rung. No query is in two grids.
struct pass {
    pass_input input;
    rung step;
    std::span<const pair_grid> grids;
    bool is_first;  ///< if so, it is one grid with all pairs

    /// Lower values from the kernel are of no interest. It may be 0 or less.
    [[nodiscard]] int threshold(std::uint32_t query) const {
        return static_cast<int>(std::min<std::int64_t>(input.floors[query], step.exact_below)) - step.slack;
    }
    /// Takes a value from the rung's kernel.
    void judge(scored_pair pair, pass_result& result) const {
        if (pair.score >= threshold(pair.query)) {
            (step.bounds || pair.score >= step.exact_below ? result.unsure : result.settled).push_back(pair);
        }
    }
    /// Takes an exact score, which a back end may compute where it finds that cheaper than the rung.
    void settle(scored_pair pair, pass_result& result) const {
        if (pair.score >= input.floors[pair.query]) {
            result.settled.push_back(pair);
        }
    }
};

class back_end {
public:
    struct traits {
        piece_shape pieces;
        /// With more than this share of the cells to score again, the bound costs more than it saves.
        double most_rescored;
        /// How many cells it scores while a core of the host scores one pair's cell.
        double speed;
        bool keeps_pieces = false;  ///< of requests that last
    };

    back_end() = default;
    back_end(const back_end&) = delete;
    back_end& operator=(const back_end&) = delete;
    virtual ~back_end() = default;

    [[nodiscard]] virtual traits describe() const = 0;
    /// The cheapest first. Only the first may bound, and the last cannot overflow.
    [[nodiscard]] virtual std::vector<rung> rungs(const pass_input& input) const = 0;
    /// Scores one small pair on the host, as a sample.
    [[nodiscard]] virtual int score_sample(const profile& query, std::string_view target) const = 0;
    /// Drops from the start of each the letters that no alignment has which runs on past its end. It may drop fewer.
    virtual void shorten(std::span<lead_in> /*leads*/) const {}
    /// Nothing if the scoring does not suit the kernel, or if the seeds are too many. A stop leaves them incomplete.
    [[nodiscard]] virtual std::optional<std::vector<box>> find_seeds(const seed_search& work,
                                                                     const std::stop_token& stop) = 0;
    /// A pair's best alignment from its seeds, if that reaches the floor. It runs on the host, and throws
    /// std::length_error if it needs too much memory.
    [[nodiscard]] virtual std::vector<scored_alignment> align_best(const profile& query, std::string_view target,
                                                                   std::span<const box> seeds, int floor,
                                                                   const std::stop_token& stop) const = 0;
    /// Comes before each run, and does what can be done ahead of it.
    virtual void load(const pass& /*work*/) {}
    /// May end early, leaving the result incomplete, once `stop` is requested.
    [[nodiscard]] virtual pass_result run(const pass& work, const std::stop_token& stop) = 0;
};

}  // namespace swsearch
