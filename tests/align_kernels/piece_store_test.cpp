#include "align_kernels/cuda/piece_store.hpp"

#include <gtest/gtest.h>

#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

TEST(PieceStore, KeepsWhatCameFirstUntilItsOwnerIsGone) {
    if (const std::string reason = why_no_gpu(); !reason.empty()) {
        GTEST_SKIP() << reason;
    }
    generator random(1);
    const scoring_scheme scheme = blosum62();
    const std::vector<std::string> letters{random.protein(100'000), random.protein(100'000)};
    const std::vector<profile> queries = profiles_of(scheme, letters);
    const std::vector<std::string_view> pieces(letters.begin(), letters.end());
    cuda::workspace space(nullptr, {.multiprocessors = 10, .shared_bytes = 0, .dpx = false}, 0);
    cuda::piece_store store(1'000'000);
    const auto fetch = [&](std::size_t piece, const std::shared_ptr<const void>* owner) {
        const pass_input input{
            .queries = queries, .pieces = {&pieces[piece], 1}, .floors = {}, .range = {}, .lasting = owner};
        return store.fetch(input, space).words;
    };
    std::shared_ptr<const void> first = std::make_shared<int>();
    const std::shared_ptr<const void> second = std::make_shared<int>();
    EXPECT_EQ(fetch(0, nullptr), nullptr);
    const std::uint32_t* kept = fetch(0, &first);
    EXPECT_NE(kept, nullptr);
    EXPECT_EQ(fetch(1, &first), nullptr);
    EXPECT_EQ(fetch(0, &second), nullptr);
    EXPECT_EQ(fetch(0, &first), kept);
    first.reset();
    EXPECT_NE(fetch(1, &second), nullptr);
}

}  // namespace
}  // namespace swsearch::test
