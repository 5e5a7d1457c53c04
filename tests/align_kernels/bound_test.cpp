// Pairs that a bound with a flaw would lose, and the choice of when to use it.
#include <algorithm>

#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "tests/align_kernels/scanner_fixture.hpp"

namespace swsearch::test {
namespace {

/// Every letter scores 5 with itself, so that planted alignments have one score wherever they lie.
scoring_scheme uniform_scheme(gap_costs gaps) {
    constexpr std::string_view labels = "ARNDCQEGHILKMFPSTWYVX";
    std::vector<int> scores(labels.size() * labels.size(), -20);
    for (std::size_t i = 0; i + 1 < labels.size(); ++i) {
        scores[i * (labels.size() + 1)] = 5;
    }
    return {.matrix = substitution_matrix(labels, scores, 'X'), .gaps = gaps};
}

std::string plain_protein(generator& random, std::size_t length) {
    std::string letters(length, ' ');
    std::ranges::generate(letters, [&] { return "ARNDCQEGHILKMFPSTWYV"[random.between(0, 19)]; });
    return letters;
}

/// Each target is three runs of the query, with a gap in either sequence between them, and they all have the floor's
/// score. Over the targets, the gaps and the ends fall on every row of a lane and every column of a step, on the edges
/// of tiles, and on the first and last letters of both sequences. The lengths take every number of rows in a lane.
TEST_P(Scanner, LosesNoGappedAlignmentThatJustReachesItsFloor) {
    generator random(8);
    for (const gap_costs gaps : {gap_costs{11, 1}, {5, 2}, {0, 3}}) {
        const scoring_scheme scheme = uniform_scheme(gaps);
        for (const std::size_t length : {83, 384, 511, 768, 1024, 1536, 3072}) {
            SCOPED_TRACE(testing::Message() << "length " << length << ", open " << gaps.open);
            const std::string query = plain_protein(random, length);
            sequences targets;
            for (std::size_t i = 0; i < 160; ++i) {
                const std::size_t skipped = 1 + i % 3;
                const std::size_t last = length - 21 - skipped;
                const std::size_t edge = std::array<std::size_t, 5>{0, 512, 1024, 1536, length}[i % 5];
                const std::size_t at =
                    std::min(last, edge + i / 5 - std::min<std::size_t>(edge + i / 5, i < 5 ? 0 : 24));
                const std::string pad(random.between(0, 8), 'X');
                targets.push_back((i % 4 == 0 ? "" : pad) + query.substr(at, 7) + std::string(4 - skipped, 'X') +
                                  query.substr(at + 7, 7) + query.substr(at + 14 + skipped, 7) +
                                  (i % 7 < 3 ? "" : pad));
            }
            const int floor = 21 * 5 - 2 * gaps.open - 4 * gaps.extend;
            const std::vector one{profile(scheme, query)};
            const auto scores = reference_scores(one, targets);
            ASSERT_GT(std::ranges::count(scores[0], floor), 100);
            expect_scores(one, targets, {floor}, scores);
            expect_scores({one[0], one[0]}, targets, {floor, floor + 1}, {scores[0], scores[0]});
        }
    }
}

/// The targets lack some of the query, from each row of a lane on. The lengths take every folded kernel, with one and
/// more copies in a warp, and the edge between two tiles. The longer gaps pass a whole run of rows.
TEST_P(Scanner, LosesNoAlignmentWithAGapAcrossAFold) {
    generator random(16);
    const scoring_scheme scheme = uniform_scheme({11, 1});
    constexpr std::size_t flank = 18;
    for (const std::size_t length : {320, 448, 768, 1024, 1280, 1536, 1792, 2048, 2560}) {
        const std::string query = plain_protein(random, length);
        for (const std::size_t skipped : {1, 6, 35, 67}) {
            SCOPED_TRACE(testing::Message() << "length " << length << ", gap " << skipped);
            sequences targets;
            for (std::size_t at = length / 2 - 63; at <= length / 2; ++at) {
                targets.push_back(std::string(random.between(0, 3), 'X') + query.substr(at - flank, flank) +
                                  query.substr(at + skipped, flank));
            }
            expect_reference(scheme, {query}, targets, {static_cast<int>(2 * flank * 5 - 11 - skipped)});
        }
    }
}

/// What the high one leaves in a lane must neither hide the next nor make many more be scored again.
TEST_P(Scanner, FindsALowScoreAfterAHighOneOrAnOverflow) {
    const std::array scores{3, -4, -4, -4, 30, -4, -4, -4, -4};
    const scoring_scheme scheme{.matrix = substitution_matrix("AWX", scores, 'X'), .gaps = {.open = 11, .extend = 1}};
    sequences targets;
    for (const std::size_t thirties : {2, 3, 4, 5, 68, 69, 1092, 1093}) {
        targets.insert(targets.end(), thirties < 100 ? 40 : 2, std::string(thirties, 'W'));
    }
    targets.insert(targets.end(), 150, std::string(15, 'A'));
    targets.insert(targets.end(), 4000, std::string(14, 'X'));
    expect_reference(scheme, {std::string(1100, 'W') + std::string(15, 'A')}, targets, {45});
    EXPECT_LT(rescored[always], 0.3);
}

TEST_P(Scanner, ScoresLittleAgainWhereFewPairsReachTheirFloorOrAreWanted) {
    generator random(9);
    sequences queries(6);
    std::ranges::generate(queries, [&] { return plain_protein(random, 200); });
    sequences targets(600);
    std::ranges::generate(targets, [&] { return plain_protein(random, 150); });
    targets[77] = queries[2].substr(30, 14) + targets[77];
    const scoring_scheme scheme = blosum62();
    const std::vector<profile> profiles = profiles_of(scheme, queries);
    const auto scores = reference_scores(profiles, targets);
    const bool has_bound = GetParam().gpu.cells != cuda::arithmetic::int32;
    for (const auto& [floor, wanted] : {std::pair<int, std::size_t>{60, SIZE_MAX}, {1, 3}}) {
        expect_scores(profiles, targets, std::vector(queries.size(), floor), scores, wanted);
        for (const double share : rescored) {
            EXPECT_EQ(share > 0, has_bound);
            EXPECT_LT(share, 0.03);
        }
    }
}

TEST_P(Scanner, ScoresAgainOnlyTheBestPiecesOfALongTarget) {
    generator random(13);
    const std::string query = plain_protein(random, 40);
    expect_reference(blosum62(), {query}, {plain_protein(random, 300'000) + query.substr(3, 20) + "A"}, {30});
    EXPECT_LT(rescored[always], 0.1);
}

TEST_P(Scanner, LosesNoAlignmentWhereverItLiesInALongPieceAndScoresLittleOfThatAgain) {
    generator random(14);
    // The second overflows 8 bits long before its end.
    const sequences queries{plain_protein(random, 24), plain_protein(random, 70)};
    const auto stretched = [](const std::string& query, std::size_t at, std::size_t gap) {
        return query.substr(0, at) + std::string(gap, '*') + query.substr(at);
    };
    const sequences copies{stretched(queries[0], 12, 30), stretched(queries[1], 40, 90)};
    const scoring_scheme scheme = blosum62();
    sequences targets;
    for (std::size_t trial = 0; trial < 160; ++trial) {
        std::string& target = targets.emplace_back(plain_protein(random, random.between(7000, 8000)));
        const std::string& copy = copies[trial % 2];
        const std::size_t last = target.size() - copy.size();
        target.replace(trial < 8    ? trial / 2
                       : trial < 16 ? last + 4 - trial / 2
                                    : random.between(0, static_cast<int>(last)),
                       copy.size(), copy);
    }
    const int floor = reference_score({scheme, queries[0]}, copies[0]);
    expect_reference(scheme, queries, targets, {floor, reference_score({scheme, queries[1]}, copies[1])});
    EXPECT_LT(rescored[always], 0.2);
}

TEST_P(Scanner, FindsTheWeakStartOfALongQuerysAlignmentInAFewLongTargets) {
    generator random(15);
    const sequences queries{plain_protein(random, 1800)};
    sequences targets;
    for (const std::size_t before : {500, 17'000, 40'000}) {
        std::string& target = targets.emplace_back(plain_protein(random, before));
        for (std::size_t at = 1000; at < 1400; at += 10) {
            target += queries[0].substr(at, 10) + std::string(38, '*');
        }
        target += queries[0].substr(1400, 100) + plain_protein(random, 3000);
    }
    expect_reference(blosum62(), queries, targets, {400});
}

TEST_P(Scanner, GoesStraightToExactScoresWhereMostPairsReachTheirFloor) {
    generator random(10);
    sequences all(200);
    std::ranges::generate(all, [&] { return plain_protein(random, 60); });
    const sequences queries(all.begin(), all.begin() + 4);
    const sequences targets(all.begin() + 4, all.end());
    expect_reference(blosum62(), queries, targets);
    EXPECT_EQ(rescored[choosing], 0);
    // For so few cells no sample is taken, and it learns by failing.
    const scoring_scheme dna{.matrix = nucleotide_matrix({}), .gaps = {.open = 5, .extend = 2}};
    sequences reads(200);
    std::ranges::generate(reads, [&] { return random.dna(80); });
    for (int request = 0; request < 3; ++request) {
        expect_reference(dna, {reads[0] + "A"}, {reads.begin() + 1, reads.end()}, {10});
    }
    EXPECT_EQ(rescored[choosing], 0);
}

}  // namespace
}  // namespace swsearch::test
