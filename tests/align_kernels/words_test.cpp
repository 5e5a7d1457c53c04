// Finding words, and the alignments that start from them.
#include "align_kernels/scoring/words.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/ladder/word_rung.hpp"
#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

/// Now and then a letter is an ambiguity code or in lower case.
std::string mostly_plain_dna(generator& random, std::size_t length) {
    std::string bases(length, 'A');
    std::ranges::generate(bases, [&] { return "ACGTNRac"[random.between(0, random.between(0, 40) == 0 ? 7 : 3)]; });
    return bases;
}

/// With a few letters replaced, added or left out, about that far apart.
std::string with_edits(generator& random, std::string_view bases, int spacing) {
    std::string copy;
    for (std::size_t at = 0; at < bases.size(); at += random.between(0, 3)) {
        const std::size_t kept = random.between(1, 2 * spacing);
        copy += std::string(bases.substr(at, kept)) + random.dna(random.between(0, 3));
        at += kept;
    }
    return copy;
}

scoring_scheme word_scheme(unsigned seed) {
    constexpr std::array<gap_costs, 3> gaps{{{0, 5}, {10, 4}, {gap_costs::largest, gap_costs::largest}}};
    scoring_scheme scheme{nucleotide_matrix({1, -2}, 2), gaps.at(seed % 3)};
    if (seed % 4 == 0) {
        scheme.matrix.mask_lower_case();
    }
    return scheme;
}

TEST(Words, AreAllFoundOnceWhateverTheSpacingOfTheKeys) {
    using word_start = std::array<std::size_t, 4>;
    std::size_t total = 0;
    for (unsigned seed = 0; seed < 120; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = word_scheme(seed);
        const std::size_t word = random.between(12, seed % 5 == 0 ? 90 : 32);
        const std::string source = mostly_plain_dna(random, 300) + std::string(40, 'A');
        const auto some_copies = [&] {
            std::vector<std::string> copies(random.length(4));
            std::ranges::generate(copies,
                                  [&] { return "T" + with_edits(random, source.substr(random.length(330)), 50); });
            return copies;
        };
        const std::vector<std::string> queries = some_copies();
        const std::vector<std::string> targets = some_copies();
        const base_table bases(scheme.matrix);
        std::multiset<word_start> expected;
        const auto note_words = [&](std::size_t query, std::size_t target, std::size_t i, std::size_t j) {
            for (word_run run; i < queries[query].size() && j < targets[target].size(); ++i, ++j) {
                run.add(bases[queries[query][i]], bases[targets[target][j]]);
                if (run.length() >= word) {
                    expected.insert({query, target, i + 1 - word, j + 1 - word});
                }
            }
        };
        for (std::size_t pair = 0; pair < queries.size() * targets.size(); ++pair) {
            const std::size_t query = pair % queries.size();
            const std::size_t target = pair / queries.size();
            for (std::size_t start = 0; start < std::max(queries[query].size(), targets[target].size()); ++start) {
                note_words(query, target, start, 0);
                note_words(query, target, 0, start + 1);
            }
        }
        std::multiset<word_start> found;
        const auto take = [&](const word_match& some) {
            for (std::size_t step = 0; step + word <= some.length; ++step) {
                found.insert({some.query, some.target, some.in_query + step, some.in_target + step});
            }
            return true;
        };
        const std::vector<profile> profiles = profiles_of(scheme, queries);
        word_index(profiles, word, random.length(100'000))
            .find(std::vector<std::string_view>(targets.begin(), targets.end()), take, {});
        ASSERT_EQ(found, expected) << seed;
        total += found.size();
    }
    EXPECT_GT(total, 5000);
}

TEST(Words, GiveTheReferencesAlignmentsAcrossTheEdgesAndCornersOfTiles) {
    std::size_t total = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = word_scheme(seed);
        const std::string unit = mostly_plain_dna(random, random.between(30, 260));
        // Half of the pairs start on the diagonal of the tiles' corners, or next to it.
        const std::size_t lead = random.between(0, 70);
        const std::string query = mostly_plain_dna(random, lead) + unit + with_edits(random, unit, 12);
        const std::string target = mostly_plain_dna(random, lead + random.between(0, seed % 2 == 0 ? 1 : 64)) +
                                   with_edits(random, unit + unit, random.between(8, 80));
        const alignment_rules rules{.least_score = random.between(20, 40),
                                    .max_drop = random.between(3, 150),
                                    .word = static_cast<std::size_t>(random.between(12, 20)),
                                    .longest_boxed = random.length(300),
                                    .near = random.length(80)};
        const std::vector<scored_alignment> expected = reference_alignments({scheme, query}, target, rules);
        total += expected.size();
        for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
            ASSERT_EQ(cpu::pair_aligner({scheme, query}, simd).align_all(target, INT32_MAX, rules), expected)
                << "seed " << seed << ", " << simd.name;
        }
    }
    EXPECT_GT(total, 400);
}

TEST(Words, NeedMemoryByTheLengthOfAnAlignmentAndRefuseMoreThanTheirLimit) {
    generator random(1);
    const scoring_scheme scheme = word_scheme(3);
    const std::string query = mostly_plain_dna(random, 300'000);
    const std::string target = with_edits(random, query, 100);
    const alignment_rules rules{.least_score = 60, .max_drop = 108, .word = 28};
    const cpu::simd_kernels simd = cpu::supported_kernels().front();
    const auto all = cpu::pair_aligner({scheme, query}, simd, {.sparse_bytes = 0}).align_all(target, INT32_MAX, rules);
    ASSERT_EQ(all.size(), 1);
    EXPECT_GT(all[0].path.columns.size(), 299'000);
    cpu::pair_aligner short_of_memory({scheme, query}, simd, {.sparse_bytes = 0, .worded_letter_bytes = 8});
    EXPECT_THROW((void)short_of_memory.align_all(target, INT32_MAX, rules), std::length_error);
}

TEST(Words, LeaveOutPairsWithoutOneUnlessSoManyHaveOneThatScoresAreQuicker) {
    generator random(2);
    const scoring_scheme scheme = word_scheme(3);
    const std::vector<std::string> queries{mostly_plain_dna(random, 200)};
    const std::string other = mostly_plain_dna(random, 9000);
    const std::string with_copy = other + queries[0] + other;
    const std::vector<profile> profiles = profiles_of(scheme, queries);
    const std::vector floors{1};
    const word_index words(profiles, 28, 10'000);
    const auto windows_in = [&](const std::vector<std::string_view>& targets) {
        return windows_around_words({.queries = profiles, .targets = targets, .floors = floors, .words = &words}, 30,
                                    {});
    };
    const std::vector<found_pair> windows = windows_in({other, with_copy}).value_or(std::vector<found_pair>());
    ASSERT_EQ(windows.size(), 1);
    EXPECT_EQ(windows[0].target, 1);
    EXPECT_LT(windows[0].window.size(), 1000);
    EXPECT_GE(windows[0].score, reference_score(profiles[0], with_copy));
    EXPECT_FALSE(windows_in(std::vector<std::string_view>(500, queries[0])));
}

}  // namespace
}  // namespace swsearch::test
