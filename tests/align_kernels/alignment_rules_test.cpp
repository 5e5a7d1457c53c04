#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "align_kernels/traceback/words.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

/// Two sequences with copies of a few units between unrelated letters, and rules at a scale that suits them.
struct ruled_pair {
    ruled_pair(unsigned seed, std::size_t longest) : random(seed), has_words(seed % 2 == 0) {
        if (has_words) {
            scheme = seed % 4 == 0 ? scoring_scheme{nucleotide_matrix({1, -2}, 2), {0, 5}}
                                   : scoring_scheme{nucleotide_matrix({}), {5, 2}};
        } else if (seed % 8 != 1) {
            scheme = random.scheme();
        }
        const auto letters = [&](std::size_t most) {
            return has_words ? random.dna(random.length(most)) : random.protein(random.length(most));
        };
        const std::vector<std::string> units{letters(longest) + letters(longest), letters(longest) + letters(longest)};
        for (std::string* sequence : {&query, &target}) {
            for (int copy = random.between(1, 4); copy > 0; --copy) {
                std::string unit = units[random.between(0, 4) == 0 ? 0 : copy % 2];
                for (int changes = random.between(0, 4); changes > 0; --changes) {
                    unit.replace(random.length(unit.size()) - 1, random.between(0, 2), letters(2));
                }
                *sequence += letters(longest / 2) + unit;
            }
        }
        if (!has_words && seed % 3 == 0) {
            own_rows = random.rows_for({scheme, query});
        }
        score = reference_score(rows(), target);
        rules = {.least_score = 1 + score / static_cast<int>(random.length(20)),
                 .most = 1 + random.length(25),
                 .max_drop = seed % 7 == 0 ? alignment_rules::any_drop : score / random.between(2, 12),
                 .word = has_words && seed % 5 != 0 ? static_cast<std::size_t>(random.between(4, 14)) : 0,
                 .longest_boxed = random.length(4 * longest),
                 .near = random.length(longest / 2),
                 .least_rare_word = 6};
    }

    [[nodiscard]] profile rows() const { return {scheme, query, own_rows}; }

    generator random;
    bool has_words;
    scoring_scheme scheme = blosum62();
    std::string query;
    std::string target;
    std::vector<score_row> own_rows;
    int score;
    alignment_rules rules;
};

/// The score of each column. A gap's first pays for opening it.
std::vector<std::int64_t> column_scores(const profile& query, std::string_view target, const alignment& path) {
    std::vector<std::int64_t> scores;
    std::size_t i = path.query_begin;
    std::size_t j = path.target_begin;
    char before = alignment::pair;
    for (const char kind : path.columns) {
        const gap_costs gaps = query.scheme().gaps;
        scores.push_back(kind == alignment::pair ? query.score(i, target[j])
                         : kind == before        ? -gaps.extend
                                                 : -gaps.first());
        i += kind == alignment::target_only ? 0 : 1;
        j += kind == alignment::query_only ? 0 : 1;
        before = kind;
    }
    EXPECT_EQ(std::pair(i, j), std::pair(path.query_end, path.target_end));
    return scores;
}

std::int64_t worst_stretch(const std::vector<std::int64_t>& scores) {
    std::int64_t worst = 0;
    for (auto first = scores.begin(); first != scores.end(); ++first) {
        std::int64_t sum = 0;
        std::for_each(first, scores.end(), [&](std::int64_t one) { worst = std::min(worst, sum += one); });
    }
    return worst;
}

/// The best score of any alignment without a break that avoids the hidden cells. It knows nothing of cuts, caps or
/// reach: each cell has every combination of score and drop that no other beats.
int best_without_break(const profile& query, std::string_view target, int max_drop, const std::vector<box>& hidden) {
    using states = std::vector<std::pair<std::int64_t, std::int64_t>>;
    const auto extend = [max_drop](states& to, const states& from, std::int64_t gain) {
        for (const auto& [score, drop] : from) {
            const std::pair next(score + gain, std::max<std::int64_t>(0, drop - gain));
            const auto beats = [&](const auto& old) { return old.first >= next.first && old.second <= next.second; };
            if (next.first > 0 && next.second <= max_drop && std::ranges::none_of(to, beats)) {
                to.push_back(next);
            }
        }
    };
    const gap_costs gaps = query.scheme().gaps;
    const states fresh{{0, 0}};
    std::vector h(query.size() + 1, std::vector<states>(target.size() + 1));
    auto e = h;
    auto f = h;
    std::int64_t best = 0;
    for (std::size_t i = 1; i <= query.size(); ++i) {
        for (std::size_t j = 1; j <= target.size(); ++j) {
            if (std::ranges::any_of(hidden, [&](const box& one) {
                    return one.query_begin < i && i <= one.query_end && one.target_begin < j && j <= one.target_end;
                })) {
                continue;
            }
            extend(e[i][j], h[i][j - 1], -gaps.first());
            extend(e[i][j], e[i][j - 1], -gaps.extend);
            extend(f[i][j], h[i - 1][j], -gaps.first());
            extend(f[i][j], f[i - 1][j], -gaps.extend);
            extend(h[i][j], h[i - 1][j - 1], query.score(i - 1, target[j - 1]));
            extend(h[i][j], fresh, query.score(i - 1, target[j - 1]));
            extend(h[i][j], e[i][j], 0);
            extend(h[i][j], f[i][j], 0);
            best = h[i][j].empty() ? best : std::max(best, std::ranges::max(h[i][j]).first);
        }
    }
    return static_cast<int>(best);
}

/// The cells that reach the floor when every score is lowered to just below it.
std::vector<box> fewest_seeds(const profile& query, std::string_view target, int floor) {
    const gap_costs gaps = query.scheme().gaps;
    std::vector<int> h(query.size());
    std::vector<int> e(query.size());
    std::vector<box> seeds;
    for (std::size_t j = 0; j < target.size(); ++j) {
        int diagonal = 0;
        int f = 0;
        for (std::size_t i = 0; i < query.size(); ++i) {
            const int best = std::max({0, diagonal + query.score(i, target[j]), e[i], f});
            if (best >= floor) {
                seeds.push_back({i, i + 1, j, j + 1});
            }
            diagonal = std::exchange(h[i], std::min(best, floor - 1));
            e[i] = std::max(e[i] - gaps.extend, h[i] - gaps.first());
            f = std::max(f - gaps.extend, h[i] - gaps.first());
        }
    }
    return seeds;
}

// Patches of 32 are often too thin to be walls, and long weak alignments cross many.
TEST(FurtherAlignments, AreTheSameFromSeeds) {
    const auto kernels = cpu::supported_kernels();
    std::size_t alignments = 0;
    for (unsigned seed = 0; seed < 160; ++seed) {
        ruled_pair pair(seed, 70);
        pair.rules.most = std::min<std::size_t>(pair.rules.most, 6);
        pair.rules.least_score = std::max(pair.rules.least_score, pair.has_words ? 14 : 1);
        pair.rules.least_rare_word = SIZE_MAX;
        if (seed % 4 == 2) {
            // Three matches and two mismatches gain nothing.
            std::string weak = pair.random.bases(pair.random.between(100, 300));
            const std::string strong = pair.random.bases(pair.random.between(5, 30));
            pair.query.append(strong).append(weak).append(strong);
            for (std::size_t place = 0; place < weak.size(); ++place) {
                weak[place] = place % 5 < 3 ? weak[place] : weak[place] == 'A' ? 'C' : 'A';
            }
            pair.target.insert(0, weak.insert(0, strong).append(strong));
        }
        const profile query = pair.rows();
        const std::vector<box> seeds = fewest_seeds(
            query, pair.target, seed_floor(std::max(1, pair.rules.least_score - pair.random.between(0, 3))));
        if (seeds.empty() || query.range().highest > INT8_MAX) {
            continue;
        }
        const auto expected = reference_alignments(query, pair.target, pair.rules);
        cpu::pair_aligner aligner(query, kernels[seed % kernels.size()], {.seeded_patch_side = 32});
        const int bound = seed % 3 == 0 ? INT_MAX : reference_score(query, pair.target);
        ASSERT_EQ(aligner.align_all(pair.target, bound, pair.rules, {}, seeds), expected) << "seed " << seed;
        alignments += expected.size();
    }
    EXPECT_GT(alignments, 200);
}

// Stretches in common lie between gaps and unrelated letters that an alignment may or may not bridge.
TEST(FurtherAlignments, FromSeedsAreTheSameWhereThreadsSweepClustersApart) {
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const auto kernels = cpu::supported_kernels();
    cpu::thread_pool helpers(3);
    for (unsigned seed = 0; seed < 16; ++seed) {
        generator random(seed);
        std::string query;
        std::string target;
        std::vector<std::string> units;
        while (query.size() < 800) {
            const bool is_new = units.empty() || random.between(0, 3) > 0;
            const std::string unit = is_new ? units.emplace_back(random.bases(random.between(15, 150)))
                                            : units[random.between(0, static_cast<int>(units.size()) - 1)];
            const int both = random.between(0, 2) == 0 ? 0 : random.between(0, 130);
            query += unit + random.bases(both + random.between(0, 1) * random.between(0, 70));
            target += unit + random.bases(both + random.between(0, 1) * random.between(0, 70));
        }
        const profile rows(scheme, query);
        const alignment_rules rules{.least_score = random.between(22, 40),
                                    .most = 8,
                                    .max_drop = random.between(20, 190),
                                    .longest_boxed = 100,
                                    .near = 8};
        const std::vector<box> seeds = fewest_seeds(rows, target, rules.least_score);
        const cpu::simd_kernels& simd = kernels[seed % kernels.size()];
        cpu::pair_aligner aligner(rows, simd, {.seeded_patch_side = 32}, &helpers);
        // The reference is slow at this size, so the aligner without seeds stands in for it after the first few.
        const auto expected =
            seed < 4 ? reference_alignments(rows, target, rules) : aligner.align_all(target, INT_MAX, rules);
        ASSERT_EQ(aligner.align_all(target, INT_MAX, rules, {}, seeds), expected) << "seed " << seed;

        cpu::pair_aligner short_of_memory(
            rows, simd, {.sparse_bytes = 0, .seeded_letter_bytes = 1, .seeded_patch_side = 32}, &helpers);
        EXPECT_THROW(std::ignore = short_of_memory.align_all(target, INT_MAX, rules, {}, seeds), std::length_error);
    }
}

// With 60 for a match, 500 bases pass 16 bits. Against a tandem copy, two such alignments run side by side.
TEST(FurtherAlignments, FromSeedsMayScoreFarBeyondTheirCells) {
    const scoring_scheme scheme{nucleotide_matrix({.reward = 60, .penalty = -120}), {60, 60}};
    for (unsigned seed = 0; seed < 8; ++seed) {
        generator random(seed);
        std::string query = random.bases(700);
        for (const std::string unit = random.bases(24); seed % 2 == 1 && query.size() < 1100;) {
            query += unit;
        }
        std::string target = query;
        target.insert(random.between(550, 650), random.bases(random.between(1, 30)));
        const profile rows(scheme, query);
        const alignment_rules rules{.least_score = 900,
                                    .most = 3,
                                    .max_drop = seed < 2 ? alignment_rules::any_drop : 700,
                                    .longest_boxed = 100,
                                    .near = 8};
        cpu::pair_aligner aligner(rows, cpu::supported_kernels().front(), {.seeded_patch_side = 32});
        ASSERT_EQ(aligner.align_all(target, INT_MAX, rules, {}, fewest_seeds(rows, target, seed_floor(900))),
                  reference_alignments(rows, target, rules))
            << "seed " << seed;
    }
}

TEST(FurtherAlignments, TheReferenceFindsCopiesInEitherSequenceAndNoShadows) {
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const std::string gene = "ACGGTCATTGCAGTCCGATA";
    const std::string twice = gene + std::string(40, 'N') + gene;
    const auto starts = [&](const std::string& query, const std::string& target) {
        std::vector<std::pair<std::size_t, std::size_t>> all;
        for (const auto& [score, path] : reference_alignments({scheme, query}, target, {.least_score = 20})) {
            EXPECT_EQ(score, 40);
            all.emplace_back(path.query_begin, path.target_begin);
        }
        return all;
    };
    using places = std::vector<std::pair<std::size_t, std::size_t>>;
    EXPECT_EQ(starts(gene, twice), (places{{0, 0}, {0, 60}}));
    EXPECT_EQ(starts(twice, gene), (places{{0, 0}, {60, 0}}));
    EXPECT_EQ(starts(twice, twice), (places{{0, 0}, {60, 0}, {0, 60}, {60, 60}}));
}

TEST(FurtherAlignments, AreTheReferencesWithAnyRulesPatchSizeAndInstructionSet) {
    std::size_t further = 0;
    for (unsigned seed = 0; seed < 600; ++seed) {
        ruled_pair pair(seed, 70);
        generator& random = pair.random;
        const std::vector<scored_alignment> expected = reference_alignments(pair.rows(), pair.target, pair.rules);
        further += expected.size() / 3;
        for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
            cpu::pair_aligner aligner(pair.rows(), simd,
                                      {.patch_rows = 32 * random.length(8),
                                       .patch_columns = random.length(200),
                                       .most_ungated_cells = random.between(0, 1) == 0 ? 0 : SIZE_MAX});
            ASSERT_EQ(aligner.align_all(pair.target, pair.score, pair.rules), expected)
                << "seed " << seed << ", " << simd.name;
        }
    }
    EXPECT_GT(further, 200);
}

TEST(FurtherAlignments, AreTheReferencesWhereHundredsShareAPatch) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = blosum62();
        const std::string query = random.protein(150);
        const std::string target = random.protein(40) + query.substr(0, 30) + random.protein(20) + query.substr(30, 30);
        const alignment_rules rules{.least_score = 6, .max_drop = seed % 2 == 0 ? 12 : alignment_rules::any_drop};
        const std::vector<scored_alignment> expected = reference_alignments({scheme, query}, target, rules);
        EXPECT_GT(expected.size(), 200);
        cpu::pair_aligner aligner({scheme, query}, cpu::supported_kernels().front(), {.patch_columns = 50});
        EXPECT_EQ(aligner.align_all(target, 1000, rules), expected) << seed;
    }
}

TEST(FurtherAlignments, HaveTheirScoresAndWordsAndNoBreakAndStartWithTheBestIfThatQualifies) {
    std::size_t broken = 0;
    for (unsigned seed = 1000; seed < 1400; ++seed) {
        SCOPED_TRACE(seed);
        const ruled_pair pair(seed, 50);
        const alignment_rules& rules = pair.rules;
        const std::vector<scored_alignment> all = reference_alignments(pair.rows(), pair.target, rules);
        for (const auto& [score, path] : all) {
            const std::vector<std::int64_t> scores = column_scores(pair.rows(), pair.target, path);
            EXPECT_EQ(std::reduce(scores.begin(), scores.end()), score);
            EXPECT_GE(score, rules.least_score);
            EXPECT_GE(worst_stretch(scores), -rules.max_drop);
            EXPECT_TRUE(has_word(pair.rows(), pair.target, path, rules.word));
        }
        const alignment best = reference_alignment(pair.rows(), pair.target);
        if (worst_stretch(column_scores(pair.rows(), pair.target, best)) < -rules.max_drop) {
            ++broken;
        } else if (pair.score >= rules.least_score && has_word(pair.rows(), pair.target, best, rules.word)) {
            ASSERT_FALSE(all.empty());
            EXPECT_EQ(all.front(), (scored_alignment{pair.score, best}));
        }
    }
    EXPECT_GT(broken, 40);
}

TEST(FurtherAlignments, LeaveNoneWithoutABreakUnhiddenAndDoNotDependOnTheLeastScore) {
    for (unsigned seed = 2000; seed < 2200; ++seed) {
        SCOPED_TRACE(seed);
        ruled_pair pair(seed, 24);
        pair.rules.most = SIZE_MAX;
        pair.rules.word = 0;
        // No part of a cut alignment is left out for its score then.
        alignment_rules lenient = pair.rules;
        lenient.least_score = std::min(pair.rules.least_score - 1, pair.rules.max_drop) + 1;
        std::vector<scored_alignment> all = reference_alignments(pair.rows(), pair.target, lenient);
        std::vector<box> hidden;
        for (const scored_alignment& one : all) {
            const cell_area cells = hidden_by(one.path, lenient);
            for (std::size_t j = cells.frame.target_begin; j < cells.frame.target_end; ++j) {
                hidden.push_back(cells.box_around(j, j + 1));
            }
        }
        EXPECT_LT(best_without_break(pair.rows(), pair.target, lenient.max_drop, hidden), lenient.least_score);
        std::erase_if(all, [&](const scored_alignment& one) { return one.score < pair.rules.least_score; });
        EXPECT_EQ(reference_alignments(pair.rows(), pair.target, pair.rules), all);
    }
}

TEST(FurtherAlignments, ALongOneHidesOnlyItsSurroundingsAndATandemRepeatGivesFew) {
    generator random(2);
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const auto against_itself = [&](const std::string& bases) {
        return cpu::pair_aligner({scheme, bases}, cpu::supported_kernels().front())
            .align_all(bases, 2 * static_cast<int>(bases.size()), {.least_score = 100, .max_drop = 110});
    };
    const std::string repeat = random.bases(100);
    EXPECT_EQ(against_itself(repeat + random.bases(1800) + repeat).size(), 1);
    EXPECT_EQ(against_itself(repeat + random.bases(1801) + repeat).size(), 3);
    EXPECT_EQ(against_itself(repeat + random.bases(400) + repeat + random.bases(1800)).size(), 1);
    EXPECT_EQ(against_itself(repeat + random.bases(401) + repeat + random.bases(1800)).size(), 3);
    std::string tandem;
    while (tandem.size() < 4000) {
        tandem += "ACGGTCA";
    }
    EXPECT_LE(against_itself(tandem).size(), 11);
}

TEST(FurtherAlignments, OfEquallyGoodOnesThatWithAWordCounts) {
    generator random(3);
    const scoring_scheme scheme{nucleotide_matrix({1, -2}, 2), {0, 5}};
    // The gap may lie anywhere among the A's, and only at their end does it leave 28 identical bases in a row.
    const std::string before = random.bases(21) + "C";
    const std::string after = "G" + random.bases(14);
    const std::string query = before + "AAAAAA" + after;
    const std::string target = before + "AAAAAAA" + after;
    const profile rows(scheme, query);
    ASSERT_FALSE(has_word(rows, target, reference_alignment(rows, target), 28));
    for (const int max_drop : {108, alignment_rules::any_drop}) {
        const auto with_word = [&](std::size_t word) {
            return reference_alignments(rows, target, {.least_score = 40, .max_drop = max_drop, .word = word});
        };
        ASSERT_EQ(with_word(28).size(), 1);
        EXPECT_EQ(with_word(28).front().score, reference_score(rows, target));
        EXPECT_EQ(with_word(28).front().path.columns, std::string(28, 'M') + 'D' + std::string(15, 'M'));
        EXPECT_TRUE(with_word(29).empty());
    }
}

TEST(FurtherAlignments, AWordMayHoldOneAmbiguityCodeOfTheTarget) {
    scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    scheme.matrix.mask_lower_case();
    const auto longest_word = [&](std::string_view query, std::string_view target) {
        const alignment whole{0, query.size(), 0, target.size(), std::string(query.size(), alignment::pair)};
        std::size_t word = 0;
        while (has_word({scheme, query}, target, whole, word + 1)) {
            ++word;
        }
        return word;
    };
    EXPECT_EQ(longest_word("ACGTACGTAC", "ACGUACGTAC"), 10);
    EXPECT_EQ(longest_word("ACGTACGTAC", "ACGTRCGTAC"), 10);
    EXPECT_EQ(longest_word("ACGTACGTAC", "ACGTYCGTAC"), 5);
    EXPECT_EQ(longest_word("ACGTACGTAC", "ANGTNCGTAC"), 8);
    EXPECT_EQ(longest_word("ACGTNCGTAC", "ACGTNCGTAC"), 5);
    EXPECT_EQ(longest_word("ACGTACGTAC", "ACGTaCGTAC"), 5);
}

TEST(FurtherAlignments, NeedMemoryOnlyNearHitsAndRefuseMoreThanTheirLimit) {
    generator random(1);
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const std::string gene = random.dna(100);
    const std::string query = random.dna(1500) + gene;
    const std::string target = random.dna(9000) + gene + random.dna(9000) + gene;
    cpu::pair_aligner aligner({scheme, query}, cpu::supported_kernels().front(), {.border_bytes = 100'000});
    EXPECT_EQ(aligner.align_all(target, 300, {.least_score = 100}).size(), 2);
    EXPECT_THROW((void)aligner.align_all(target, 300, {}), std::length_error);
}

}  // namespace
}  // namespace swsearch::test
