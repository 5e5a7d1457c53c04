#include "search/statistics/statistics.hpp"

#include <gtest/gtest.h>

#include "align_kernels/scoring/matrices.hpp"
#include "search/statistics/simulation.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

statistics default_statistics(std::string_view matrix) {
    return statistics(published_parameters(matrix, protein_scheme(matrix).value().gaps).value(),
                      io::search_mode::blastp);
}

TEST(Statistics, EqualThoseOfBlastpForEveryMatrix) {
    struct printed {
        std::string_view matrix;
        int score;
        pair_lengths lengths;
        double evalue;
        double bits;
    };
    // From blastp 2.12 with -comp_based_stats 0, against the example database.
    constexpr std::uint64_t residues = 232'894;
    for (const printed& hit : std::initializer_list<printed>{
             {"BLOSUM45", 113, {635, 2178}, 8.36e-04, 36.8},
             {"BLOSUM50", 117, {927, 999}, 8.24e-04, 37.4},
             {"BLOSUM62", 66, {58, 648}, 8.53e-04, 30.0},
             {"BLOSUM80", 64, {58, 644}, 7.86e-04, 31.4},
             {"BLOSUM90", 66, {58, 644}, 8.59e-04, 31.4},
             {"PAM30", 81, {588, 564}, 6.09e-04, 37.5},
             {"PAM70", 69, {58, 304}, 6.97e-04, 32.4},
             {"PAM250", 119, {409, 635}, 2.45e-04, 36.6},
         }) {
        const statistics model = default_statistics(hit.matrix);
        EXPECT_NEAR(model.evalue(hit.score, hit.lengths, {495, residues}), hit.evalue, 0.005e-4) << hit.matrix;
        EXPECT_NEAR(model.bits(hit.score), hit.bits, 0.05) << hit.matrix;
    }
}

TEST(Statistics, LeastEvalueHoldsForEveryTargetAndLargerDatabase) {
    generator random(1);
    using enum io::search_mode;
    for (const std::string_view matrix : protein_matrix_names()) {
        for (const io::search_mode mode : {blastp, blastn, blastx, tblastn}) {
            const auto parameters = mode == blastn ? published_parameters(match_scores{}, {5, 2})
                                                   : published_parameters(matrix, protein_scheme(matrix).value().gaps);
            const statistics model(parameters.value(), mode);
            for (int trial = 0; trial < 5000; ++trial) {
                const int score = random.between(1, 300);
                const pair_lengths lengths{.query = random.length(100'000),
                                           .target = random.length(100'000),
                                           .exact_copy_score = random.between(1, 1000)};
                const pair_lengths least{lengths.query, lengths.target + 1 - random.length(lengths.target),
                                         lengths.exact_copy_score};
                const std::size_t residues = lengths.target + random.length(100'000'000);
                const database_size whole{.sequences = random.length(residues), .residues = residues};
                const database_size start{.sequences = 1, .residues = residues - random.length(residues) + 1};
                ASSERT_LE(std::max(model.least_evalue(score, least, {start.sequences, start.residues, false}),
                                   model.least_evalue(score, least, whole)),
                          model.evalue(score, lengths, whole))
                    << matrix << ' ' << score << ' ' << lengths.query << ' ' << lengths.target;
            }
        }
    }
}

TEST(Simulation, FindsNcbisParameters) {
    cpu::thread_pool threads(2);
    const cpu::simd_kernels simd = cpu::supported_kernels().front();
    const gumbel_parameters protein = simulate_parameters(blosum62(), false, simd, threads).value();
    EXPECT_NEAR(protein.lambda, 0.267, 0.03 * 0.267);
    EXPECT_NEAR(protein.k, 0.041, 0.3 * 0.041);
    const gumbel_parameters dna = simulate_parameters({nucleotide_matrix({}), {5, 2}}, true, simd, threads).value();
    EXPECT_NEAR(dna.lambda, 0.625, 0.03 * 0.625);
    EXPECT_NEAR(dna.k, 0.41, 0.3 * 0.41);
}

TEST(Simulation, GivesNothingWhereScoresGrowWithLength) {
    cpu::thread_pool threads(2);
    EXPECT_FALSE(simulate_parameters({blosum62().matrix, {2, 1}}, false, cpu::supported_kernels().front(), threads));
}

}  // namespace
}  // namespace swsearch::test
