// Every back end against the scalar reference.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "align_kernels/cpu/cpu_scanner.hpp"
#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/nucleotide_matrix.hpp"
#include "align_kernels/reference.hpp"
#include "search/engine/cores.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"

#ifdef SWSEARCH_HAS_CUDA
#include "align_kernels/cuda/gpu_scanner.hpp"
#endif

namespace swsearch::test {
namespace {

struct back_end {
    std::string name;  ///< an instruction set, or something that starts with "gpu"
    cuda::gpu_options gpu{};
    int threads = 2;
};

class Scanner : public testing::TestWithParam<back_end> {
protected:
    void SetUp() override {
        if (GetParam().name.starts_with("gpu")) {
            if (const std::string reason = why_no_gpu(); !reason.empty()) {
                GTEST_SKIP() << reason;
            }
#ifdef SWSEARCH_HAS_CUDA
            scanner_ = cuda::make_scanner(nullptr, GetParam().gpu);
#endif
            return;
        }
        const auto supported = cpu::supported_kernels();
        const auto found = std::ranges::find(supported, GetParam().name, &cpu::simd_kernels::name);
        if (found == supported.end()) {
            GTEST_SKIP() << "this processor lacks " << GetParam().name;
        }
        scanner_ = cpu::make_scanner(*found, threads_);
    }

    /// Without floors, every positive score is asked for. One scanner takes all of a test's requests and schemes.
    void expect_reference(const scoring_scheme& scheme, const std::vector<std::string>& queries,
                          const std::vector<std::string>& targets, std::vector<int> floors = {}) {
        floors.resize(queries.size(), 1);
        std::vector<scored_pair> expected;
        for (std::uint32_t q = 0; q < queries.size(); ++q) {
            for (std::uint32_t t = 0; t < targets.size(); ++t) {
                expected.push_back({.query = q, .target = t, .score = 0});
            }
        }
        cpu::thread_pool(allowed_cores()).for_each<int>(expected.size(), [&](int, std::size_t i) {
            expected[i].score = reference_score(scheme, queries[expected[i].query], targets[expected[i].target]);
        });
        std::erase_if(expected, [&](const scored_pair& pair) { return pair.score < floors[pair.query]; });
        std::vector<scored_pair> found;
        for (const found_pair& pair : best_windows(scheme, queries, targets, floors)) {
            found.push_back(static_cast<const scored_pair&>(pair));
            if (const std::string_view window = pair.window.of(targets[pair.target]);
                window.size() < targets[pair.target].size()) {
                const alignment whole = reference_alignment(scheme, queries[pair.query], targets[pair.target]);
                const alignment part = reference_alignment(scheme, queries[pair.query], window);
                ASSERT_EQ(pair.window.begin + part.target_begin, whole.target_begin);
                ASSERT_EQ(part.columns, whole.columns);
            }
        }
        std::ranges::sort(found);
        const auto [got, wanted] = std::ranges::mismatch(found, expected);
        ASSERT_TRUE(wanted == expected.end())
            << "query " << wanted->query << " and target " << wanted->target << " score " << wanted->score
            << ", but the next pair found scores " << (got == found.end() ? 0 : got->score);
        ASSERT_EQ(found.size(), expected.size());
    }

private:
    /// The first window with the best score, for each pair.
    std::vector<found_pair> best_windows(const scoring_scheme& scheme, const std::vector<std::string>& queries,
                                         const std::vector<std::string>& targets, const std::vector<int>& floors) {
        std::vector<profile> profiles;
        profiles.reserve(queries.size());
        for (const std::string& query : queries) {
            profiles.emplace_back(scheme, query);
        }
        const std::vector<std::string_view> views(targets.begin(), targets.end());
        scanner_->download({.queries = profiles, .targets = views, .floors = floors});
        scanner_->compute({});
        std::vector<found_pair> pairs = scanner_->readback();
        std::ranges::sort(pairs, {}, [](const found_pair& pair) {
            return std::tuple(pair.query, pair.target, -pair.score, pair.window.begin);
        });
        const auto same = [](const found_pair& a, const found_pair& b) {
            return a.query == b.query && a.target == b.target;
        };
        pairs.erase(std::unique(pairs.begin(), pairs.end(), same), pairs.end());
        return pairs;
    }

    cpu::thread_pool threads_{GetParam().threads};
    std::unique_ptr<scanner> scanner_;
};

/// RANDOM_PAIRS in the environment asks for a longer run.
TEST_P(Scanner, AgreesWithTheReferenceForAnySchemeLengthsAndFloors) {
    const char* asked = std::getenv("RANDOM_PAIRS");
    const std::size_t wanted = asked == nullptr ? 20'000 : std::stoul(asked);
    for (std::size_t seed = 0, pairs = 0; pairs < wanted && !HasFailure(); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        generator random(seed);
        const scoring_scheme scheme = random.scheme();
        for (const bool with_floors : {false, true}) {
            const auto queries = random.proteins(random.length(12), 600);
            std::vector<int> floors(with_floors ? queries.size() : 0);
            std::ranges::generate(floors, [&] { return random.between(1, 12 * scheme.matrix.highest()); });
            const auto targets = random.targets(queries, random.between(1, 200), 300);
            expect_reference(scheme, queries, targets, floors);
            pairs += with_floors ? 0 : queries.size() * targets.size();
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
    // One long target is cut in other places, to fill the device. Its copies of the query tie.
    expect_reference(blosum62(), queries, {std::accumulate(targets.begin(), targets.end(), std::string{})});
}

TEST_P(Scanner, HandlesARequestLargerThanASmallMemoryLimit) {
    generator random(5);
    const std::vector queries{random.protein(1100), random.protein(30)};
    auto targets = random.proteins(300, 2000);
    targets.push_back(random.relative(queries[0]));
    expect_reference(blosum62(), queries, targets);
}

using enum cuda::arithmetic;
INSTANTIATE_TEST_SUITE_P(, Scanner,
                         testing::Values(back_end{"avx512"}, back_end{"avx2", {}, 1}, back_end{"sse4", {}, 3},
                                         back_end{"neon"}, back_end{"gpu"}, back_end{"gpu_int32", {.cells = int32}},
                                         back_end{"gpu_half_as_on_sm75", {.cells = half, .shared_bytes = 64U << 10U}},
                                         back_end{"gpu_half_as_on_sm89", {.cells = half, .shared_bytes = 99U << 10U}},
                                         back_end{"gpu_short_of_memory", {.memory_bytes = 400U << 10U}}),
                         [](const auto& instance) { return instance.param.name; });

}  // namespace
}  // namespace swsearch::test
