// Which rungs the ladder takes, on a back end that only counts.
#include "align_kernels/ladder/ladder.hpp"

#include <gtest/gtest.h>

#include "align_kernels/cpu/lead_ins.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

/// Its bound is the score itself. A long piece is high everywhere, which it says in two stretches.
struct counting_back_end final : back_end {
    explicit counting_back_end(std::vector<std::array<std::size_t, 2>>& counts) : pairs_of(counts) {}

    [[nodiscard]] traits describe() const override {
        return {.pieces = {.length = 4096, .group = 1}, .most_rescored = 0.1, .speed = 0};
    }
    [[nodiscard]] std::vector<rung> rungs(const pass_input& /*input*/) const override {
        return {{32, true, INT32_MAX}, {32, false, INT64_MAX}, {32, false, INT64_MAX}};
    }
    [[nodiscard]] int score_sample(const profile& query, std::string_view target) const override {
        return reference_score(query, target);
    }
    [[nodiscard]] std::optional<std::vector<box>> find_seeds(const seed_search& /*work*/,
                                                             const std::stop_token& /*stop*/) override {
        return std::nullopt;
    }
    [[nodiscard]] std::vector<scored_alignment> align_best(const profile& query, std::string_view target,
                                                           std::span<const box> /*seeds*/, int floor,
                                                           const std::stop_token& /*stop*/) const override {
        return reference_alignments(query, target, {.least_score = floor, .most = 1});
    }
    [[nodiscard]] pass_result run(const pass& work, const std::stop_token& /*stop*/) override {
        pass_result result;
        for (const pair_grid& grid : work.grids) {
            for (const std::uint32_t query : grid.queries) {
                for (const std::uint32_t piece : grid.pieces) {
                    const std::string_view letters = work.input.pieces[piece];
                    const scored_pair pair{query, piece, score_sample(work.input.queries[query], letters)};
                    if (const auto end = static_cast<std::uint32_t>(letters.size()); work.step.bounds && end > 100) {
                        result.located.insert(result.located.end(), {{pair, {0, end}}, {pair, {end - 1, end}}});
                    } else {
                        work.judge(pair, result);
                    }
                    ++pairs_of[query][work.step.bounds ? 0 : 1];
                }
            }
        }
        return result;
    }

    std::vector<std::array<std::size_t, 2>>& pairs_of;  ///< for each query, with the bound and exactly
};

TEST(Ladder, BoundsOnlyTheQueriesThatAreUnrelatedToMostTargets) {
    generator random(1);
    const scoring_scheme scheme = blosum62();
    const std::vector<std::string> queries{random.protein(30), random.protein(30)};
    std::vector<std::string_view> targets(3000, queries[0]);
    targets[1234] = queries[1];
    std::vector<std::array<std::size_t, 2>> counts(2);
    const auto ladder = make_ladder(std::make_unique<counting_back_end>(counts), bounding::where_it_pays);
    const std::vector<profile> profiles = profiles_of(scheme, queries);
    const std::vector floors{80, 80};
    ladder->download({.queries = profiles, .targets = targets, .floors = floors});
    ladder->compute({});
    const std::vector<found_pair> found = ladder->readback().pairs;
    ASSERT_EQ(found.size(), targets.size());
    for (const found_pair& pair : found) {
        ASSERT_EQ(pair.query, pair.target == 1234 ? 1 : 0);
    }
    EXPECT_LT(counts[0][0], 100);
    EXPECT_EQ(counts[1][1], 1);
}

TEST(Ladder, CountsATargetOnceThoughItIsScoredAgainWholeAndInPart) {
    generator random(2);
    const scoring_scheme scheme = blosum62();
    const std::vector<std::string> queries{random.protein(30)};
    const std::vector<profile> profiles = profiles_of(scheme, queries);
    const std::string best = std::string(11 * profiles[0].longest_span(), '*') + queries[0];
    const std::vector<std::string_view> targets{best, std::string_view(queries[0]).substr(5), "W"};
    std::vector<std::array<std::size_t, 2>> counts(1);
    const auto ladder = make_ladder(std::make_unique<counting_back_end>(counts), bounding::always);
    const std::vector floors{40};
    ladder->download({.queries = profiles, .targets = targets, .floors = floors, .wanted = 2});
    ladder->compute({});
    EXPECT_EQ(std::ranges::count(ladder->readback().pairs, 1, &found_pair::target), 1);
}

TEST(Ladder, ShortensLeadInsWithoutLosingAWeakLongStart) {
    std::size_t dropped = 0;
    std::size_t long_starts = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        generator random(seed);
        const scoring_scheme scheme = seed % 3 == 0 ? random.scheme() : blosum62();
        const std::string letters = random.protein(300);
        const std::vector<score_row> own_rows =
            seed % 2 == 0 ? random.rows_for({scheme, letters}) : std::vector<score_row>();
        const profile query(scheme, letters, own_rows);
        // Gaps between short stretches of the query keep its score low, up to a strong end.
        std::string before = random.protein(3000);
        for (std::size_t at = 0; at < 240; at += 8) {
            before += letters.substr(at, 8) + random.protein(random.between(24, 36));
        }
        const std::string whole = before + letters.substr(240);
        const alignment best = reference_alignment(query, whole);
        for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
            lead_in lead{&query, reference_score(query, before) + 1, before};
            cpu::shorten_lead_ins({&lead, 1}, simd);
            if (best.target_end > before.size()) {
                ASSERT_LE(before.size() - lead.letters.size(), best.target_begin) << seed;
            }
            dropped += lead.letters.size() < before.size() ? 1 : 0;
        }
        long_starts += best.target_end > before.size() && best.target_begin + 500 < before.size() ? 1 : 0;
    }
    EXPECT_GT(dropped, 30);
    EXPECT_GT(long_starts, 30);
}

}  // namespace
}  // namespace swsearch::test
