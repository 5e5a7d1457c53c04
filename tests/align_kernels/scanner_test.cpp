#include <algorithm>
#include <cstdlib>
#include <deque>
#include <numeric>

#include "align_kernels/scoring/matrices.hpp"
#include "tests/align_kernels/scanner_fixture.hpp"

namespace swsearch::test {
namespace {

/// RANDOM_PAIRS in the environment asks for a longer run.
TEST_P(Scanner, AgreesWithTheReferenceForAnySchemeLengthsAndFloors) {
    const char* asked = std::getenv("RANDOM_PAIRS");
    const std::size_t wanted = asked == nullptr ? 20'000 : std::stoul(asked);
    for (std::size_t seed = 0, pairs = 0; pairs < wanted && !HasFailure(); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        generator random(seed);
        const scoring_scheme scheme = random.scheme();
        const bool many_queries = seed % 8 == 7;
        const auto letters = random.proteins(many_queries ? 200 : random.length(12), seed % 5 == 0 ? 1600 : 400);
        const auto targets = random.targets(letters, many_queries ? random.length(12) : random.between(1, 200), 300);
        std::vector<profile> queries = profiles_of(scheme, letters);
        std::deque<std::vector<score_row>> own_rows;
        for (profile& query : queries) {
            if (seed % 3 == 0 && random.between(0, 1) == 0) {
                query = profile(scheme, query.letters(), own_rows.emplace_back(random.rows_for(query)));
            }
        }
        const auto scores = reference_scores(queries, targets);
        expect_scores(queries, targets, {}, scores);
        // A floor is the score of one of the query's pairs, more often a high one, or just beside it.
        std::vector<int> floors;
        for (std::vector<int> own : scores) {
            std::ranges::sort(own, std::greater{});
            floors.push_back(std::max(1, own[random.length(own.size()) - 1] + random.between(-2, 2) / 2));
        }
        expect_scores(queries, targets, floors, scores);
        expect_scores(queries, targets, seed % 2 == 0 ? floors : std::vector<int>(), scores, random.length(12));
        pairs += queries.size() * targets.size();
    }
}

/// The rows alone then decide which rungs there are and where each overflows.
TEST_P(Scanner, ScoresOwnRowsWithScoresThatTheMatrixLacks) {
    generator random(14);
    const scoring_scheme scheme = blosum62();
    const sequences letters{random.protein(1), random.protein(37), random.protein(64), random.protein(130)};
    const auto targets = random.targets(letters, 200, 60);
    constexpr int largest = gap_costs::largest;
    for (const auto [lowest, highest] : std::initializer_list<score_range>{
             {-8, 13}, {-116, 42}, {-117, 43}, {-128, 127}, {-129, 128}, {-largest, 13}, {-8, 10'000}, {-8, largest}}) {
        SCOPED_TRACE(testing::Message() << "from " << lowest << " to " << highest);
        std::vector<profile> queries = profiles_of(scheme, letters);
        std::deque<std::vector<score_row>> own_rows;
        for (const std::size_t query : {0, 1, 3}) {
            std::vector<score_row>& rows = own_rows.emplace_back(random.rows_for(queries[query]));
            for (std::size_t position = 0; position < rows.size(); position += 5) {
                rows[position][random.between(0, scheme.matrix.letters() - 1)] = lowest;
                rows[position][random.between(0, scheme.matrix.letters() - 1)] = highest;
            }
            queries[query] = profile(scheme, letters[query], rows);
        }
        for (const std::size_t count : {2, 4}) {
            const std::vector some(queries.begin(), queries.begin() + static_cast<std::ptrdiff_t>(count));
            const auto scores = reference_scores(some, targets);
            expect_scores(some, targets, {}, scores);
            expect_scores(some, targets, std::vector(count, 45), scores, 10);
        }
    }
}

/// On the GPU these take every number of rows per lane, with one query and with two in a register.
TEST_P(Scanner, HandlesQueriesAroundTheSizesOfTiles) {
    generator random(1);
    scoring_scheme scheme = blosum62();
    for (const int open : {11, 9}) {
        scheme.gaps.open = open;
        for (const std::size_t length : {1, 255, 256, 257, 512, 768, 1023, 1024, 1025, 2049}) {
            SCOPED_TRACE(testing::Message() << "length " << length);
            std::vector queries{random.protein(length)};
            const auto targets = random.targets(queries, 9, 200);
            expect_reference(scheme, queries, targets);
            queries.push_back(random.relative(queries[0]).substr(0, length));
            expect_reference(scheme, queries, targets);
        }
    }
}

/// The costs are the dearest that each kind of narrow cell takes as they are, one more, and those of --ungapped.
TEST_P(Scanner, TakesGapsThatNarrowCellsCannotPayFor) {
    generator random(21);
    scoring_scheme scheme = blosum62();
    const sequences queries{random.protein(30), random.protein(300), random.protein(4500)};
    sequences targets = random.targets(queries, 150, 200);
    for (const std::string& query : queries) {
        targets.push_back(query.substr(0, query.size() / 2) + "AA" + query.substr(query.size() / 2));
    }
    for (const int first : {126, 127, 682, 683, 10'922, 10'923, 2 * gap_costs::largest}) {
        SCOPED_TRACE(first);
        scheme.gaps = {.open = first / 2, .extend = first - first / 2};
        expect_reference(scheme, queries, targets, {30, 40, 50});
    }
}

/// A GPU that keeps the targets has such queries two or four times in a warp.
TEST_P(Scanner, FindsScoresAtTheFloorOfOneOrTwoShortQueries) {
    generator random(15);
    for (const std::size_t length : {9, 96, 97, 192, 193, 384, 385}) {
        SCOPED_TRACE(testing::Message() << "length " << length);
        std::vector queries{random.protein(length)};
        const auto targets = random.targets(queries, 300, 60);
        expect_reference(blosum62(), queries, targets, {25});
        queries.push_back(random.protein(length / 3));
        expect_reference(blosum62(), queries, targets, {25, 20});
    }
}

TEST_P(Scanner, ScoresNucleotidesWithBlastnsCosts) {
    generator random(6);
    const scoring_scheme scheme{.matrix = nucleotide_matrix({}), .gaps = {.open = 5, .extend = 2}};
    for (const std::size_t length : {500, 1500}) {
        std::vector queries{random.dna(length)};
        const std::vector targets{random.dna(300), queries[0].substr(9, 200) + queries[0].substr(214)};
        expect_reference(scheme, queries, targets);
        queries.push_back(random.dna(length));
        expect_reference(scheme, queries, targets);
    }
}

TEST_P(Scanner, PacksManyQueriesWithoutMixingThem) {
    generator random(2);
    const auto queries = random.proteins(400, 500);
    expect_reference(blosum62(), queries, random.targets(queries, 40, 100));
}

TEST_P(Scanner, FindsScoresAtTheFloorAmongManyTargets) {
    generator random(3);
    const auto queries = random.proteins(12, 150);
    const std::vector floors{20, 25, 28, 30, 33, 36, 39, 42, 45, 50, 117, 3000};
    expect_reference(blosum62(), queries, random.targets(queries, 4000, 200), floors);
}

TEST_P(Scanner, ScoresAFamilyAmongWhichEveryPairIsHigh) {
    generator random(7);
    const auto queries = std::vector{random.protein(90), random.protein(150), random.protein(40)};
    std::vector<std::string> targets(300);
    std::ranges::generate(targets, [&] { return random.relative(queries[1]); });
    targets.front() = random.protein(50);
    expect_reference(blosum62(), queries, targets);
}

TEST_P(Scanner, IsExactAroundEveryOverflowAndLeaksNothingToTheNextTarget) {
    const std::array scores{1, -1, -1, -1, 50, -1, -1, -1, -1};
    const scoring_scheme scheme{.matrix = substitution_matrix("AWX", scores, 'X'), .gaps = {.open = 11, .extend = 1}};
    const std::string ones(60, 'A');
    std::vector<std::string> targets;
    for (const std::size_t fifties : {1, 2, 39, 40, 654, 655, 1400}) {
        for (std::size_t extra = 0; extra < 52; extra += fifties < 1000 ? 1 : 20) {
            targets.push_back(std::string(fifties, 'W') + ones.substr(0, extra));
            targets.emplace_back("AW");
        }
    }
    expect_reference(scheme, {std::string(1400, 'W') + ones, "AAW"}, targets);
}

TEST_P(Scanner, FindsAlignmentsAcrossTheCutsOfALongTarget) {
    generator random(4);
    const std::vector queries{random.protein(40), random.protein(25)};
    const std::string stretched = queries[0].substr(0, 20) + std::string(50, '*') + queries[0].substr(20);
    std::vector<std::string> targets;
    for (const std::size_t cut : {4096, 8192}) {
        for (std::size_t at = cut - 450; at < cut + 20; at += 13) {
            targets.push_back(random.protein(at) + stretched + random.protein(random.length(9000)));
        }
    }
    expect_reference(blosum62(), queries, targets);
    const scoring_scheme scheme = blosum62();
    const std::vector<profile> profiles = profiles_of(scheme, queries);
    // Two pieces of a target may hold one alignment, and must not count as two of the best.
    expect_scores(profiles, targets, {}, reference_scores(profiles, targets), targets.size() - 1);
    // One long target is cut in other places, to fill the device. Its copies of the query tie.
    expect_reference(blosum62(), queries, {std::accumulate(targets.begin(), targets.end(), std::string{})});
}

/// A GPU that keeps the targets cuts these short.
TEST_P(Scanner, FindsAlignmentsAcrossTheCutsOfAFewLongTargets) {
    generator random(17);
    const std::string query = random.protein(40);
    const std::string stretched = query.substr(0, 20) + std::string(50, '*') + query.substr(20);
    sequences targets(800);
    std::ranges::generate(targets, [&] { return random.protein(300); });
    for (const std::size_t at : {1500, 1536, 2470, 2471, 2520, 3030}) {
        targets.push_back(random.protein(at) + stretched + random.protein(4000 - at));
    }
    expect_reference(blosum62(), {query}, targets, {40});
}

TEST_P(Scanner, HandlesARequestLargerThanASmallMemoryLimit) {
    generator random(5);
    const std::vector queries{random.protein(1100), random.protein(30)};
    auto targets = random.proteins(300, 2000);
    targets.push_back(random.relative(queries[0]));
    expect_reference(blosum62(), queries, targets);
}

TEST_P(Scanner, CutsALongQueryAndKeepsTheAlignmentAmongCopiesThatTie) {
    generator random(11);
    const sequences genes{random.protein(30), random.protein(45)};
    std::string genome = random.protein(60'000);
    genome.replace(4080, 30, genes[0]).replace(41'000, 30, genes[0]);
    // Both halves of the last target score 93, and the one that ends first lies later in the query.
    const sequences targets{genes[0], genes[1], "CCCWWWWWW" + std::string(120, '*') + "WWWWWWCCC"};
    genome.replace(9000, 13, "PPWWWWWWCCCPP").replace(30'000, 13, "PPCCCWWWWWWPP").replace(8185, 45, genes[1]);
    expect_reference(blosum62(), {genome, random.protein(50)}, targets, {60, 20});
}

TEST_P(Scanner, CutsPiecesForShortAndLongQueriesApart) {
    generator random(12);
    const sequences queries{random.protein(12), random.protein(800), random.protein(15)};
    const std::string target = random.protein(30'000) + queries[0] + random.protein(21'000) + queries[1].substr(0, 99);
    expect_reference(blosum62(), queries, {target}, {30, 100, 25});
}

}  // namespace
}  // namespace swsearch::test
