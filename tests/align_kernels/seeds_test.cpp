// Long against long, on every back end.
#include <algorithm>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/scoring/matrices.hpp"
#include "tests/align_kernels/scanner_fixture.hpp"

namespace swsearch::test {
namespace {

/// Long sequences of random bases, with copies of two stretches at random places. Each copy in a query and each in a
/// target make a path that reaches the floor in its last cell, so the paths meet blocks in every way.
struct planted_paths {
    struct copy {
        std::size_t sequence;
        std::size_t end;
        bool is_weak;
    };

    planted_paths(unsigned seed, int floor) : random(seed) {
        const std::string strong = random.bases(floor / 2);
        // It comes to just below the floor, hovers there for longer than any warm-up, and then takes the last step.
        std::array<std::string, 2> weak;
        weak.fill(random.bases(floor / 2 - 1));
        for (int turn = 0; turn < 300; ++turn) {
            const std::string same = random.bases(3);
            weak[0] += (turn % 9 == 0 ? "NA" : "CA") + same;
            weak[1] += "GT" + same;
        }
        const std::array lengths{random.between(50'000, 60'000), random.between(8192, 20'000)};
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t sequence = 0; sequence < 1 + (seed + side) / 2 % 2; ++sequence) {
                plant(side, lengths[(seed + side) % 2], strong, weak[side] + "G");
            }
        }
    }

    /// The first copy is at the sequence's start, and the last at its end.
    void plant(std::size_t side, std::size_t length, const std::string& strong, const std::string& weak) {
        std::string letters;
        for (std::size_t count = 0; letters.size() < length; ++count) {
            letters += random.bases(count == 0 ? 0 : random.between(100, 700));
            letters += count % 16 == 3 ? weak : strong;
            copies[side].push_back({sequences[side].size(), letters.size(), count % 16 == 3});
        }
        sequences[side].push_back(letters);
    }

    generator random;
    std::array<std::vector<std::string>, 2> sequences;
    std::array<std::vector<copy>, 2> copies;
};

/// Those have no kernel for seeds, or no room for one.
bool gives_exact_scores(const scanner_kind& kind) {
    return kind.name == "gpu_int32" || kind.name == "gpu_short_of_memory";
}

TEST_P(Scanner, SeedsHoldEveryPathThatJustReachesTheFloor) {
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    for (unsigned seed = 0; seed < 4 && !gives_exact_scores(GetParam()); ++seed) {
        const int floor = 60 + 20 * static_cast<int>(seed);
        const planted_paths all(seed, floor);
        const std::vector<profile> queries = profiles_of(scheme, all.sequences[0]);
        const std::vector<std::string_view> targets(all.sequences[1].begin(), all.sequences[1].end());
        const std::vector<int> floors(queries.size(), floor);
        std::vector<found_pair> seeds =
            scan({.queries = queries, .targets = targets, .floors = floors, .takes_seeds = true}).pairs;
        std::erase_if(seeds, [](const found_pair& one) { return one.score != seed_score; });
        const auto holds = [](letter_range range, std::size_t end) { return range.begin < end && end <= range.end; };
        for (const planted_paths::copy row : all.copies[0]) {
            std::vector<found_pair> near;
            std::ranges::copy_if(seeds, std::back_inserter(near), [&](const found_pair& one) {
                return one.query == row.sequence && holds(one.rows, row.end);
            });
            for (const planted_paths::copy column : all.copies[1]) {
                const auto is_met = [&](const found_pair& one) {
                    return one.target == column.sequence && holds(one.window, column.end);
                };
                ASSERT_TRUE(row.is_weak != column.is_weak || std::ranges::any_of(near, is_met))
                    << "seed " << seed << ", row " << row.end << ", column " << column.end;
            }
        }
        EXPECT_LT(seeds.size(), 4 * all.copies[0].size() * all.copies[1].size());
    }
}

TEST_P(Scanner, LongPairsAmongShortOnesGetTheirBestAlignments) {
    generator random(7);
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const std::string gene = random.dna(700);
    const sequences letters{random.dna(5000) + gene + random.dna(3000), gene.substr(100, 200)};
    const sequences long_and_short{gene.substr(300), random.dna(30'000) + random.relative(gene) + random.dna(21'000),
                                   random.dna(9000)};
    const std::vector<profile> queries = profiles_of(scheme, letters);
    const std::vector<std::string_view> targets(long_and_short.begin(), long_and_short.end());
    const std::vector<int> floors{50, 50};
    std::vector<found_pair> found = scan({.queries = queries, .targets = targets, .floors = floors, .wanted = 9}).pairs;
    std::ranges::sort(found, {}, [](const found_pair& one) { return std::pair(-one.score, one.window.begin); });
    const cpu::simd_kernels simd = cpu::supported_kernels().front();
    for (std::uint32_t query = 0; query < queries.size(); ++query) {
        cpu::pair_aligner whole(queries[query], simd);
        for (std::uint32_t target = 0; target < targets.size(); ++target) {
            const int score = whole.score(targets[target]);
            const auto best = std::ranges::find_if(
                found, [&](const found_pair& one) { return one.query == query && one.target == target; });
            ASSERT_EQ(best != found.end(), score >= floors[query]);
            if (best != found.end()) {
                ASSERT_EQ(best->score, score);
                cpu::pair_aligner part(queries[query].slice(best->rows.begin, best->rows.size()), simd);
                EXPECT_EQ(part.align(best->window.of(targets[target]), score).columns,
                          whole.align(targets[target], score).columns);
            }
        }
    }
}

}  // namespace
}  // namespace swsearch::test
