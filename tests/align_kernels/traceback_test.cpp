#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>

#include "align_kernels/cpu/earliest_end.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

TEST(Traceback, GivesTheReferenceAlignmentWithAnyBlockSizeAndInstructionSet) {
    for (unsigned seed = 0; seed < 600; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = random.scheme();
        const std::string query = random.protein(random.length(700));
        const std::string related = seed % 4 == 0 ? "" : random.relative(query);
        const std::string target = random.protein(random.length(500)) + related + (seed % 5 == 0 ? related : "");
        const std::vector<score_row> own_rows =
            seed % 3 == 0 ? random.rows_for({scheme, query}) : std::vector<score_row>();
        const profile rows(scheme, query, own_rows);
        const int score = reference_score(rows, target);
        const alignment expected = reference_alignment(rows, target);
        for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
            cpu::pair_aligner aligner(rows, simd, {random.length(1U << 20U), random.length(1U << 20U)});
            ASSERT_EQ(aligner.score(target), score) << "seed " << seed << ", " << simd.name;
            if (score > 0) {
                ASSERT_EQ(aligner.align(target, score), expected) << "seed " << seed << ", " << simd.name;
            }
        }
    }
}

/// Only such pairs are long enough for a stretch to be computed again in fewer rows.
TEST(Traceback, GivesTheReferenceAlignmentOfLongRelativesAndRepeats) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = seed % 2 == 0 ? blosum62() : random.scheme();
        const std::string unit = random.protein(seed % 3 == 0 ? random.length(200) : 3000);
        std::string query;
        while (query.size() < 3000) {
            query += seed % 6 == 0 ? unit : random.relative(unit);
        }
        const std::string target = random.relative(query.substr(random.length(2000), 1300));
        const int score = reference_score({scheme, query}, target);
        cpu::pair_aligner aligner({scheme, query}, cpu::supported_kernels().back(),
                                  {random.length(1U << 16U), random.length(1U << 20U)});
        ASSERT_EQ(aligner.align(target, score), reference_alignment({scheme, query}, target)) << "seed " << seed;
    }
}

/// Copies that are nearly perfect let it skip the start of a long target.
TEST(Traceback, TakesTheFirstOfNearlyPerfectCopies) {
    std::size_t skips = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        generator random(seed);
        const bool is_dna = seed % 2 == 0;
        const scoring_scheme scheme =
            is_dna ? scoring_scheme{nucleotide_matrix({}), {seed % 4 == 0 ? 5 : 0, 2}} : blosum62();
        std::string query(random.between(6, 300), ' ');
        std::ranges::generate(query, [&] { return (is_dna ? "ACGT" : "WCLE")[random.between(0, 3)]; });
        std::string target;
        for (int copies = 0; copies < 3; ++copies) {
            std::string copy = query;
            for (int flaws = random.between(0, 5); flaws > 0; --flaws) {
                copy.replace(random.between(0, static_cast<int>(copy.size())), random.between(0, 1),
                             random.between(0, 1), 'G');
            }
            target += random.dna(random.between(0, 500)) + copy;
        }
        const profile rows(scheme, query);
        const int score = reference_score(rows, target);
        const alignment expected = reference_alignment(rows, target);
        const std::size_t earliest = cpu::earliest_end(rows, target, score);
        ASSERT_LE(earliest, expected.target_end) << "seed " << seed;
        ASSERT_EQ(cpu::pair_aligner(rows, cpu::supported_kernels().front()).align(target, score), expected)
            << "seed " << seed;
        skips += earliest > rows.longest_span(score) ? 1 : 0;
    }
    EXPECT_GT(skips, 40);
}

TEST(Traceback, FollowsAGapRightAfterTheFirstPair) {
    scoring_scheme scheme = blosum62();
    scheme.gaps = {.open = 2, .extend = 1};
    cpu::pair_aligner aligner({scheme, "WCCCC"}, cpu::supported_kernels().front());
    EXPECT_EQ(aligner.align("WDDCCCC", 11 - 4 + 36).columns, "MDDMMMM");
}

TEST(Traceback, RefusesAScoreThatThePairDoesNotHave) {
    const scoring_scheme scheme = blosum62();
    cpu::pair_aligner aligner({scheme, "WW"}, cpu::supported_kernels().front());
    EXPECT_THROW((void)aligner.align("WW", 23), std::logic_error);
}

TEST(Traceback, DoesNotKeepTheWholeMatrix) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer keeps freed memory";
#endif
    const auto peak_kilobytes = [] {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss;
    };
    const scoring_scheme scheme = blosum62();
    const std::string sequence(20'000, 'W');
    const auto before = peak_kilobytes();
    cpu::pair_aligner aligner({scheme, sequence}, cpu::supported_kernels().front());
    EXPECT_EQ(aligner.align(sequence, 220'000).columns, std::string(20'000, 'M'));
    EXPECT_LT(peak_kilobytes() - before, 100'000) << "the matrix has 1,600,000 KB";
}

}  // namespace
}  // namespace swsearch::test
