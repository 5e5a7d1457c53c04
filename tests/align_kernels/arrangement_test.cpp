// Shapes of requests whose cost would otherwise grow faster than their cells.
#include "align_kernels/ladder/arrangement.hpp"

#include <gmock/gmock.h>

#include "align_kernels/scoring/matrices.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

using testing::ElementsAre;

class Arrangement : public testing::Test {
protected:
    /// For each arrangement of sequences with those lengths: its number of queries, and its longest piece.
    static std::vector<std::pair<std::size_t, std::size_t>> shapes(const std::vector<std::size_t>& query_lengths,
                                                                   const std::vector<std::size_t>& target_lengths,
                                                                   bool is_kept = false) {
        const scoring_scheme scheme{.matrix = nucleotide_matrix({}), .gaps = {.open = 5, .extend = 2}};
        const std::string letters(1'100'000, 'A');
        const auto of_length = [&](std::size_t length) { return std::string_view(letters).substr(0, length); };
        std::vector<profile> queries;
        std::vector<std::string_view> targets;
        std::ranges::transform(query_lengths, std::back_inserter(queries),
                               [&](std::size_t length) { return profile(scheme, of_length(length)); });
        std::ranges::transform(target_lengths, std::back_inserter(targets), of_length);
        const std::vector floors(queries.size(), 1);
        std::vector<std::pair<std::size_t, std::size_t>> found;
        for (const arrangement& one :
             arrangement::of({queries, targets, floors}, {.length = 4096, .group = 64, .is_kept = is_kept})) {
            found.emplace_back(one.input().queries.size(),
                               std::ranges::max(one.input().pieces, {}, &std::string_view::size).size());
        }
        return found;
    }

    using lengths = std::vector<std::size_t>;
};

TEST_F(Arrangement, LeavesAUsualRequestAsItIs) {
    EXPECT_THAT(shapes({20, 400, 5000}, lengths(1000, 300)), ElementsAre(std::pair(3, 300)));
}

TEST_F(Arrangement, CutsForPrimersAsIfTheLongQueryWereNotThere) {
    const lengths genomes(8, 1'100'000);
    EXPECT_THAT(shapes({20, 4000, 20}, genomes),
                ElementsAre(shapes({20, 20}, genomes).front(), shapes({4000}, genomes).front()));
}

TEST_F(Arrangement, CutsKeptTargetsShortOnlyIfFewAreLong) {
    lengths targets(3000, 300);
    targets.push_back(30'000);
    EXPECT_THAT(shapes({20}, targets, true), ElementsAre(std::pair(1, 2560)));
    EXPECT_THAT(shapes({1500}, targets, true), ElementsAre(std::pair(1, 8192)));
    EXPECT_THAT(shapes({1500}, targets), ElementsAre(testing::Pair(1, testing::Gt(20'000))));
    targets.insert(targets.end(), 10, 30'000);
    EXPECT_THAT(shapes({20}, targets, true), ElementsAre(std::pair(1, 4096)));
}

TEST_F(Arrangement, PutsManyTinyQueriesInTheLanesIfTargetsAreFew) {
    EXPECT_THAT(shapes(lengths(512, 10), lengths(16, 50)), ElementsAre(std::pair(16, 10)));
}

TEST_F(Arrangement, TakesAPlasmidAgainstGenesAsTheGenesAgainstIt) {
    EXPECT_EQ(shapes({106'000}, lengths(40, 860)), shapes(lengths(40, 860), {106'000}));
}

}  // namespace
}  // namespace swsearch::test
