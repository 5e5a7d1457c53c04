// The model of --sensitive.
#include <gtest/gtest.h>

#include <algorithm>

#include "search/context/context_model.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

TEST(Context, ProductsAreTheScalarOnesOnEveryInstructionSet) {
    generator random(1);
    constexpr std::size_t rows = 8;
    constexpr std::size_t stride = 32;
    constexpr std::size_t outputs = 12;
    constexpr std::size_t depth = 3 * stride;
    std::vector<std::int16_t> inputs((rows - 1) * stride + depth);
    std::vector<std::int16_t> weights(outputs * depth);
    std::ranges::generate(inputs, [&] { return random.between(0, 16'000); });
    std::ranges::generate(weights, [&] { return random.between(-127, 127); });
    std::vector<std::int32_t> expected(rows * outputs);
    for (std::size_t sum = 0; sum < expected.size(); ++sum) {
        for (std::size_t at = 0; at < depth; ++at) {
            expected[sum] += inputs[sum / outputs * stride + at] * weights[sum % outputs * depth + at];
        }
    }
    for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
        std::vector<std::int32_t> sums(expected.size());
        simd.multiply({inputs.data(), rows, stride, weights.data(), outputs, depth, sums.data()});
        EXPECT_EQ(sums, expected) << simd.name;
    }
}

// A long protein is taken in parts.
TEST(Context, APositionDependsOnItsNeighboursAndOnNothingFarAway) {
    generator random(2);
    const cpu::simd_kernels simd = cpu::supported_kernels().front();
    std::string protein = random.protein(2150);
    const std::vector<context_odds> whole = odds_by_context(protein, simd);
    const std::vector<context_odds> end = odds_by_context(protein.substr(1950), simd);
    ASSERT_EQ(whole.size(), protein.size());
    EXPECT_TRUE(std::equal(end.begin() + 32, end.end(), whole.begin() + 1950 + 32));
    protein.replace(2000, 3, "PPP");
    EXPECT_NE(odds_by_context(protein.substr(1950), simd)[53], end[53]);
}

TEST(Context, AZincFingersCysteineIsMoreConservedThanALoneOne) {
    const cpu::simd_kernels simd = cpu::supported_kernels().front();
    const std::size_t cysteine = background::amino_acids.find('C');
    EXPECT_GT(odds_by_context("GEKPYKCPECGKSFSQSSNLQKHQRTHTGEKP", simd)[9][cysteine],
              odds_by_context("SEELAKLLECAKELGLEVLVEVHDEEELERAL", simd)[9][cysteine] + context_odds_unit);
}

}  // namespace
}  // namespace swsearch::test
