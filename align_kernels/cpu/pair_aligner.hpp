// Scores and alignments of single pairs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <tuple>
#include <vector>

#include "align_kernels/cpu/query_strips.hpp"
#include "align_kernels/cpu/thread_pool.hpp"
#include "align_kernels/traceback/alignment_rules.hpp"

namespace swsearch::cpu {

/// Small blocks stay in the cache, and most alignments cross few of them. For long queries a block grows to 32 columns
/// while that is less than the marks, and there are always 8 columns and 8 marks.
struct aligner_memory {
    std::size_t block_bytes = std::size_t{256} << 10U;
    std::size_t mark_bytes = std::size_t{32} << 20U;  ///< for each level of blocks

    // These are for further alignments.
    std::size_t patch_rows = 1024;    ///< at most; a multiple of 32
    std::size_t patch_columns = 128;  ///< at least, and 16 times as many at most
    std::size_t border_bytes = std::size_t{1} << 30U;
    std::size_t most_ungated_cells = std::size_t{1} << 24U;  ///< see patchwork.hpp

    // Alignments that start from words, or from seeds with a limit on drops, get the first of these, and one of the
    // others for each letter of the shorter sequence.
    std::size_t sparse_bytes = std::size_t{4} << 30U;
    std::size_t worded_letter_bytes = 64;
    std::size_t seeded_letter_bytes = 512;
    std::size_t seeded_patch_side = 0;  ///< a multiple of 32; if 0, as much as a wall needs
};

/// One query against single targets, for one thread. It lays the query out once, for all of them.
class pair_aligner {
public:
    /// What the profile views must outlive this. Free threads among the `helpers` share the work on pairs with seeds.
    pair_aligner(const profile& query, const simd_kernels& simd, aligner_memory memory = {},
                 thread_pool* helpers = nullptr)
        : query_(query), simd_(simd), memory_(memory), helpers_(helpers) {}

    /// Turns to another query, and keeps its scratch memory.
    void load(const profile& query);

    /// A stop leaves it too low.
    [[nodiscard]] int score(std::string_view target, const std::stop_token& stop = {});

    /// `score` is the pair's, and positive. A stop leaves the alignment incomplete.
    [[nodiscard]] alignment align(std::string_view target, int score, const std::stop_token& stop = {});
    /// What reference_alignments gives. No alignment scores more than `score`. A stop leaves the list incomplete.
    /// Throws std::length_error if so much of the pair reaches the least score that it needs more than the memory for
    /// borders. Seeds are as in pair_to_align.
    [[nodiscard]] std::vector<scored_alignment> align_all(std::string_view target, int score,
                                                          const alignment_rules& rules,
                                                          const std::stop_token& stop = {},
                                                          std::span<const box> seeds = {});

private:
    template <class cell>
    struct workspace {
        std::optional<striped_query<cell>> query;
        std::optional<query_strips<cell>> strips;
        aligned_vector<cell> cells;
    };

    template <class cell>
    workspace<cell>& prepare();
    template <class cell>
    int score_in(std::string_view target, int stop_at, const std::stop_token& stop);
    template <class cell>
    alignment align_in(std::string_view target, int score, const std::stop_token& stop);
    template <class cell>
    std::vector<scored_alignment> align_all_in(std::string_view target, int score, const alignment_rules& rules,
                                               const std::stop_token& stop);
    std::vector<scored_alignment> align_seeded(std::string_view target, int score, const alignment_rules& rules,
                                               std::span<const box> seeds, const std::stop_token& stop);
    template <class cell, class stored>
    std::vector<scored_alignment> align_seeded_in(std::string_view target, int score, const alignment_rules& rules,
                                                  std::span<const box> seeds, std::size_t side,
                                                  const std::stop_token& stop);

    profile query_;
    simd_kernels simd_;
    aligner_memory memory_;
    thread_pool* helpers_;
    std::tuple<workspace<std::int8_t>, workspace<std::int16_t>, workspace<std::int32_t>> workspaces_;
};

}  // namespace swsearch::cpu
