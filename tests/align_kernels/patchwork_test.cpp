#include <gtest/gtest.h>

#include <stdexcept>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/nucleotide_matrix.hpp"
#include "align_kernels/reference.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

TEST(FurtherAlignments, TheReferenceFindsCopiesInEitherSequenceAndNoShadows) {
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const std::string gene = "ACGGTCATTGCAGTCCGATA";
    const std::string twice = gene + std::string(40, 'N') + gene;
    const auto starts = [&](const std::string& query, const std::string& target) {
        std::vector<std::pair<std::size_t, std::size_t>> all;
        for (const auto& [score, path] : reference_alignments({scheme, query}, target, 20, SIZE_MAX)) {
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

TEST(FurtherAlignments, AreTheReferencesWithAnyPatchSizeAndInstructionSet) {
    std::size_t further = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = seed % 4 == 0 ? blosum62() : random.scheme();
        const std::string unit = random.protein(random.length(90));
        const auto with_copies = [&] {
            std::string made;
            for (int copies = random.between(1, 3); copies > 0; --copies) {
                made += random.protein(random.length(40)) + (seed % 5 == 0 ? unit : random.relative(unit));
            }
            return made;
        };
        const std::string query = with_copies();
        const std::string target = with_copies();
        const std::vector<score_row> own_rows =
            seed % 3 == 0 ? random.rows_for({scheme, query}) : std::vector<score_row>();
        const profile rows(scheme, query, own_rows);
        const int score = reference_score(rows, target);
        const int least = 1 + score / static_cast<int>(random.length(30));
        const std::size_t most = 1 + random.length(25);
        const std::vector<scored_alignment> expected = reference_alignments(rows, target, least, most);
        further += expected.size() / 3;
        for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
            cpu::pair_aligner aligner(rows, simd,
                                      {.patch_rows = 32 * random.length(8), .patch_columns = random.length(200)});
            ASSERT_EQ(aligner.align_all(target, score, least, most), expected) << "seed " << seed << ", " << simd.name;
        }
    }
    EXPECT_GT(further, 200);
}

TEST(FurtherAlignments, NeedMemoryOnlyNearHitsAndRefuseMoreThanTheirLimit) {
    generator random(1);
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const std::string gene = random.dna(100);
    const std::string query = random.dna(1500) + gene;
    const std::string target = random.dna(9000) + gene + random.dna(9000) + gene;
    cpu::pair_aligner aligner({scheme, query}, cpu::supported_kernels().front(), {.border_bytes = 100'000});
    EXPECT_EQ(aligner.align_all(target, 300, 100, SIZE_MAX).size(), 2);
    EXPECT_THROW((void)aligner.align_all(target, 300, 1, SIZE_MAX), std::length_error);
}

}  // namespace
}  // namespace swsearch::test
