#include "align_kernels/traceback/reference.hpp"

#include <gtest/gtest.h>

#include "align_kernels/scoring/profile.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/seqan3_oracle.hpp"

namespace swsearch::test {
namespace {

TEST(Reference, AgreesWithSeqan3) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = random.scheme();
        if (scheme.matrix.masks_lower_case()) {
            continue;  // SeqAn3's letters have no case
        }
        const std::string query = random.protein(random.length(80));
        const std::string target = seed % 3 == 0 ? random.protein(random.length(80)) : random.relative(query);
        ASSERT_EQ(reference_score({scheme, query}, target), seqan3_score(scheme, query, target)) << "seed " << seed;
        for (const aligned_part part : {aligned_part::query, aligned_part::target, aligned_part::global}) {
            ASSERT_EQ(reference_fit_score({scheme, query}, target, part), seqan3_fit_score(scheme, query, target, part))
                << "seed " << seed;
        }
    }
}

TEST(Reference, ChargesOpenPlusExtendForEveryGapLetter) {
    EXPECT_EQ(reference_score({blosum62(), "WWWWWWWW"}, "WWWWPPPWWWW"), 8 * 11 - (11 + 3 * 1));
}

TEST(Reference, ScoresRareLettersAsBlastDoes) {
    const substitution_matrix matrix = blosum62().matrix;
    EXPECT_EQ(matrix.by_letter('U', 'c'), 9);
    EXPECT_EQ(matrix.by_letter('O', 'O'), -1);
    EXPECT_EQ(matrix.by_letter('J', 'L'), 3);
    EXPECT_EQ(matrix.by_letter('*', '*'), 1);
}

TEST(Reference, PicksTheEarliestEndAmongEqualAlignments) {
    const alignment expected{.query_begin = 0, .query_end = 2, .target_begin = 1, .target_end = 3, .columns = "MM"};
    EXPECT_EQ(reference_alignment({blosum62(), "WCPPPPPPPPPPWC"}, "DWCDDDDDDDDDDDDDDDDDDDDDDDDDDWC"), expected);
}

TEST(Reference, PutsAGapInARepeatAsEarlyAsPossible) {
    EXPECT_EQ(reference_alignment({blosum62(), "WWWAAAWWW"}, "WWWAAWWW").columns, "MMMIMMMMM");
    EXPECT_EQ(reference_alignment({blosum62(), "WWWAAWWW"}, "WWWAAAWWW").columns, "MMMDMMMMM");
}

TEST(Reference, AlignmentsRescoreToTheScoreWithinTheLongestSpan) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = random.scheme();
        const std::string query = random.protein(random.length(200));
        const std::string target = random.relative(query);
        const alignment path = reference_alignment({scheme, query}, target);
        std::size_t i = path.query_begin;
        std::size_t j = path.target_begin;
        int score = 0;
        char before = alignment::pair;
        for (const char column : path.columns) {
            score += column == alignment::pair ? scheme.matrix.by_letter(query[i], target[j])
                                               : -(column == before ? scheme.gaps.extend : scheme.gaps.first());
            i += column == alignment::target_only ? 0 : 1;
            j += column == alignment::query_only ? 0 : 1;
            before = column;
        }
        ASSERT_EQ(score, reference_score({scheme, query}, target)) << "seed " << seed;
        ASSERT_EQ(std::pair(i, j), std::pair(path.query_end, path.target_end));
        ASSERT_LE(j - path.target_begin, profile(scheme, query).longest_span());
    }
}

}  // namespace
}  // namespace swsearch::test
