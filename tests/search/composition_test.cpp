#include "search/statistics/composition.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

class Composition : public testing::Test {
protected:
    struct judged {
        int score;
        double fair;
    };

    static constexpr std::string_view bases = "ACGT";
    static constexpr std::string_view ordinary_residues = "AAARRNDDCQEEGGGHIILLLLKKMFPPSSSTTWYVV";

    void use_dna(match_scores scores = {}, gap_costs gaps = {.open = 5, .extend = 2}) {
        scheme_ = {.matrix = nucleotide_matrix(scores), .gaps = gaps};
        parameters_ = published_parameters(scores, gaps).value();
        nucleotides_ = true;
    }

    std::string drawn(std::size_t length, std::string_view letters) {
        std::string sequence(length, ' ');
        std::ranges::generate(sequence,
                              [&] { return letters[random_.between(0, static_cast<int>(letters.size()) - 1)]; });
        return sequence;
    }
    std::string ordinary(std::size_t length) { return drawn(length, nucleotides_ ? bases : ordinary_residues); }
    std::string embedded(const std::string& middle) {
        const std::string start = ordinary(80) + middle;
        return start + ordinary(80);
    }
    /// Draws every `step`-th letter anew.
    std::string redrawn(std::string sequence, std::size_t step) {
        for (std::size_t i = step / 2; i < sequence.size(); i += step) {
            sequence[i] = ordinary(1)[0];
        }
        return sequence;
    }
    static std::string tandem(std::string_view unit, std::size_t length) {
        std::string sequence;
        while (sequence.size() < length) {
            sequence += unit;
        }
        return sequence.substr(0, length);
    }

    [[nodiscard]] judged judge(const profile& query, std::string_view target) const {
        const int score = reference_score(query, target);
        const composition_rule rule(scheme_, nucleotides_, parameters_);
        return {
            .score = score,
            .fair = rule.fair_score(query, target, reference_alignment(query, target), score, rule.own_odds_of(query))};
    }
    [[nodiscard]] judged judge(std::string_view query, std::string_view target) const {
        return judge(profile(scheme_, query), target);
    }
    /// Chance reaches about 25 in a small database.
    [[nodiscard]] double bits(double score) const { return parameters_.lambda * score / 0.693; }

    generator random_{13};
    scoring_scheme scheme_ = blosum62();
    gumbel_parameters parameters_ = published_parameters("BLOSUM62", scheme_.gaps).value();
    bool nucleotides_ = false;
};

TEST_F(Composition, DiscountsProteinRepeatsUnderEveryMatrix) {
    for (const std::string_view matrix : protein_matrix_names()) {
        scheme_ = protein_scheme(matrix).value();
        parameters_ = published_parameters(matrix, scheme_.gaps).value();
        for (const std::string_view unit : {"Q", "RS", "GPP", "LEAKVRQ"}) {
            const std::string query = embedded(tandem(unit, 100));
            const judged hit = judge(query, embedded(tandem(unit, 120)));
            EXPECT_GT(bits(hit.score), 100) << matrix << ' ' << unit;
            EXPECT_LT(bits(hit.fair), 30) << matrix << ' ' << unit;
        }
    }
}

TEST_F(Composition, DiscountsBiasWithoutAPeriod) {
    const std::string query = drawn(300, "KKEEDQ");
    const judged hit = judge(query, drawn(300, "KKEEDQ"));
    EXPECT_GT(bits(hit.score), 100);
    EXPECT_LT(bits(hit.fair), 20);
}

TEST_F(Composition, DiscountsMicrosatellitesEvenOfAllFourBases) {
    for (const match_scores scores : {match_scores{2, -3}, match_scores{1, -2}, match_scores{1, -3}}) {
        use_dna(scores, {.open = 2, .extend = 2});
        for (const std::string_view unit : {"A", "CA", "CAG", "ACGT", "TTAGGG"}) {
            const std::string query = embedded(tandem(unit, 200));
            const judged hit = judge(query, embedded(tandem(unit, 240)));
            EXPECT_GT(bits(hit.score), 250) << unit;
            EXPECT_LT(bits(hit.fair), 30) << unit;
        }
    }
}

TEST_F(Composition, DiscountsDnaRichInTwoBases) {
    use_dna();
    const std::string query = drawn(600, "AAAAAAAAAAAATTTTTTTTTTTTCG");
    const judged hit = judge(query, drawn(600, "AAAAAAAAAAAATTTTTTTTTTTTCG"));
    EXPECT_GT(bits(hit.score), 35);
    EXPECT_LT(bits(hit.fair), 20);
}

TEST_F(Composition, CostsOrdinaryRelativesLittle) {
    const std::string query = ordinary(300);
    const judged hit = judge(query, embedded(redrawn(query, 2)));
    EXPECT_LT(hit.fair, hit.score);
    EXPECT_GT(hit.fair, 0.97 * hit.score);
}

TEST_F(Composition, KeepsWhatRelativesEarnBesideARepeat) {
    const std::string domain = ordinary(100);
    const std::string relative = redrawn(domain, 2);
    const judged alone = judge(domain, relative);
    const judged beside = judge(domain + tandem("Q", 40), relative + tandem("Q", 60));
    EXPECT_GT(beside.score, alone.score + 150);
    EXPECT_NEAR(beside.fair, alone.score, 0.2 * alone.score);
}

TEST_F(Composition, SparesSelfHitsAndNearCopiesHoweverRepetitive) {
    for (const std::string& protein :
         {tandem("Q", 50), tandem("GPP", 200), tandem("X", 90) + tandem("RS", 40) + tandem("X", 90)}) {
        const judged hit = judge(protein, protein);
        EXPECT_EQ(hit.fair, hit.score) << protein;
    }
    const judged near_copy = judge(tandem("GPP", 200), redrawn(tandem("GPP", 200), 20));
    EXPECT_EQ(near_copy.fair, near_copy.score);
}

TEST_F(Composition, DoesNotSpareARepeatFoundWholeInALongerOne) {
    use_dna();
    EXPECT_LT(bits(judge(tandem("CA", 300), tandem("CA", 500)).fair), 20);
}

TEST_F(Composition, KeepsWhatADnaStretchScoresWithoutTheRepeatsBesideIt) {
    use_dna();
    for (int round = 0; round < 20; ++round) {
        std::string query = ordinary(120);
        std::string target = redrawn(query, 4);
        const double alone = judge(query, target).fair;
        // Each run of the repeat pays for the gap that its copy needs.
        for (std::size_t run = 0; run < 8; ++run) {
            const std::string spacer = ordinary(3);
            query += tandem(run % 2 == 0 ? "A" : "T", 30) + spacer;
            target += tandem(run % 2 == 0 ? "A" : "T", 20) + spacer;
        }
        const judged with_repeats = judge(query, target);
        EXPECT_LT(with_repeats.fair, with_repeats.score - 100);
        EXPECT_GT(with_repeats.fair, alone - 20);
    }
}

TEST_F(Composition, LeavesExactPeptidesAndPrimersAlone) {
    const auto expect_untouched = [&](std::size_t length) {
        const std::string query = ordinary(length);
        const judged hit = judge(query, embedded(query));
        EXPECT_EQ(hit.fair, hit.score) << query;
    };
    for (std::size_t length = 8; length <= 20; ++length) {
        expect_untouched(length);
    }
    use_dna();
    for (std::size_t length = 17; length <= 25; ++length) {
        expect_untouched(length);
    }
}

TEST_F(Composition, IgnoresCaseAndLettersPastTheFlanks) {
    const std::string query = embedded(drawn(60, "QQQHP"));
    std::string target = embedded(drawn(60, "QQQHP"));
    const double fair = judge(query, target).fair;
    std::ranges::transform(target, target.begin(), [](char letter) { return static_cast<char>(std::tolower(letter)); });
    EXPECT_EQ(judge(query, target).fair, fair);
    EXPECT_EQ(judge(query, tandem("*", 100) + target + tandem("*", 100)).fair, fair);
}

TEST_F(Composition, TakesAProfilesScoresFromItsRows) {
    const std::string letters = embedded(drawn(60, "QQQHP"));
    const std::string target = embedded(drawn(60, "QQQHP"));
    std::vector<score_row> rows;
    for (const char letter : letters) {
        rows.push_back(scheme_.matrix.row(scheme_.matrix.code(letter)));
    }
    const std::string unknown(letters.size(), 'X');
    EXPECT_DOUBLE_EQ(judge(profile(scheme_, unknown, rows), target).fair, judge(letters, target).fair);
}

TEST_F(Composition, StaysInRangeOverVeryManyColumns) {
    use_dna();
    constexpr std::size_t length = 120'000;
    const alignment path{.query_end = length, .target_end = length, .columns = std::string(length, alignment::pair)};
    const auto share_kept = [&](const std::string& query) {
        const composition_rule rule(scheme_, nucleotides_, parameters_);
        return rule.fair_score(profile(scheme_, query), query + tandem("N", 64), path, 2 * length) / (2 * length);
    };
    EXPECT_GT(share_kept(ordinary(length)), 0.98);
    EXPECT_LT(share_kept(tandem("GATA", length)), 0.001);
}

TEST_F(Composition, LiesBetweenZeroAndTheScoreWhateverTheScheme) {
    for (int round = 0; round < 40; ++round) {
        scheme_ = random_.scheme();
        const std::string query = random_.protein(random_.length(100));
        const std::string target = random_.relative(query);
        const std::vector<score_row> rows = random_.rows_for(profile(scheme_, query));
        for (const double lambda : {-1.0, 0.0, 1e-7, 0.3, 1e3, std::numeric_limits<double>::quiet_NaN()}) {
            parameters_.lambda = lambda;
            for (const judged hit : {judge(query, target), judge(profile(scheme_, query, rows), target)}) {
                EXPECT_GE(hit.fair, 0) << round << ' ' << lambda;
                EXPECT_LE(hit.fair, hit.score) << round << ' ' << lambda;
            }
        }
    }
}

}  // namespace
}  // namespace swsearch::test
