// Scans for whole sequences, on every back end. With --gtest_repeat, each repeat takes other seeds.
#include <algorithm>
#include <numeric>

#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "tests/align_kernels/scanner_fixture.hpp"

namespace swsearch::test {
namespace {

unsigned next_seed = 0;

TEST_P(Scanner, GivesEveryScoreOfWholeSequences) {
    for (const aligned_part part : {aligned_part::query, aligned_part::target, aligned_part::global}) {
        for (int trial = 0; trial < 2; ++trial) {
            SCOPED_TRACE(next_seed);
            generator random(next_seed++);
            scoring_scheme scheme = trial == 0 ? blosum62() : random.scheme();
            scheme.gaps.extend = std::min(scheme.gaps.extend, 1000);
            const sequences letters = random.proteins(10, 150);
            sequences own = random.targets(letters, 49, 150);
            own.push_back(random.protein(2500) + letters.front());
            std::vector<profile> queries = profiles_of(scheme, letters);
            const std::vector<score_row> rows = random.rows_for(queries.back());
            queries.back() = trial == 0 ? profile(scheme, letters.back(), rows) : queries.back();
            const std::vector<std::string_view> targets(own.begin(), own.end());
            const std::vector<int> floors(queries.size(), 1);
            std::vector best(queries.size(), std::vector(targets.size(), INT_MIN));
            for (const found_pair& pair :
                 scan({.queries = queries, .targets = targets, .floors = floors, .fit = {part}, .scores_fits = true})
                     .pairs) {
                best[pair.query][pair.target] = std::max(best[pair.query][pair.target], pair.score);
            }
            for (std::size_t query = 0; query < queries.size(); ++query) {
                for (std::size_t target = 0; target < targets.size(); ++target) {
                    ASSERT_EQ(best[query][target], reference_fit_score(queries[query], targets[target], part))
                        << "query " << query << ", target " << target;
                }
            }
        }
    }
}

/// For each number of target letters, the fewest edits of a fit that ends there.
std::vector<int> edit_distances(std::string_view query, std::string_view target) {
    std::vector<int> column(query.size() + 1);
    std::iota(column.begin(), column.end(), 0);
    std::vector<int> ends{column.back()};
    for (const char base : target) {
        int diagonal = 0;
        for (std::size_t i = 1; i <= query.size(); ++i) {
            const int paired = diagonal + (covers_base(query[i - 1], base) ? 0 : 1);
            diagonal = column[i];
            column[i] = std::min(paired, std::min(column[i], column[i - 1]) + 1);
        }
        ends.push_back(column.back());
    }
    return ends;
}

TEST_P(Scanner, FindsJustTheWindowsWithAFitWithinTheEdits) {
    SCOPED_TRACE(next_seed);
    generator random(next_seed++);
    const scoring_scheme scheme{nucleotide_matrix({}), {5, 2}};
    const sequences primers{"CARCCRAAYGAYGCYGARTT", random.dna(18), random.dna(25)};
    sequences own{primers[1].substr(2), random.dna(40'000), "A", primers[2].substr(0, 23)};
    for (int site = 0; site < 12; ++site) {
        own[1].insert(random.between(0, 40'000), random.relative(primers[1 + site % 2]));
    }
    const std::vector<profile> queries = profiles_of(scheme, primers);
    const std::vector<std::string_view> targets(own.begin(), own.end());
    const std::vector<int> floors(queries.size(), 1);
    constexpr int edits = 3;
    const std::vector<found_pair> found =
        scan({.queries = queries, .targets = targets, .floors = floors, .fit = {aligned_part::query, edits}}).pairs;
    for (const found_pair& pair : found) {
        // A window's edge may stand in for a mismatch or two.
        EXPECT_LE(std::ranges::min(edit_distances(primers[pair.query], pair.window.of(targets[pair.target]))),
                  edits + 2);
    }
    for (std::uint32_t query = 0; query < queries.size(); ++query) {
        for (std::uint32_t target = 0; target < targets.size(); ++target) {
            const std::vector<int> ends = edit_distances(primers[query], targets[target]);
            for (std::size_t end = 1; end < ends.size(); ++end) {
                const auto holds_it = [&](const found_pair& pair) {
                    return pair.query == query && pair.target == target && pair.window.end >= end &&
                           (pair.window.begin == 0 || pair.window.begin + primers[query].size() + edits <= end);
                };
                ASSERT_TRUE(ends[end] > edits || std::ranges::any_of(found, holds_it)) << query << ' ' << end;
            }
        }
    }
    EXPECT_GE(found.size(), 2);
}

}  // namespace
}  // namespace swsearch::test
