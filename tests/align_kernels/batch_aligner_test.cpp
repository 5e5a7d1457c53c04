// The aligner of each back end against the scalar reference. With --gtest_repeat, each repeat takes other seeds.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "align_kernels/cpu/cpu_aligner.hpp"
#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cuda/align_plan.hpp"
#include "align_kernels/cuda/gpu_aligner.hpp"
#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "search/engine/cores.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

/// Sequences that are made of a few units, so that they have repeats and ties, with rules at a scale that suits them.
struct pair_list {
    pair_list(unsigned seed, std::size_t count, std::size_t longest_unit)
        : random(seed), is_dna(seed % 4 < 2), longest(longest_unit) {
        scheme = seed % 4 == 0   ? scoring_scheme{nucleotide_matrix({1, -2}, 2), {0, 5}}
                 : seed % 4 == 1 ? scoring_scheme{nucleotide_matrix({}), {5, 2}}
                 : seed % 4 == 2 ? blosum62()
                                 : random.scheme();
        while (pairs.size() < count) {
            const std::vector<std::string> units{unit(), unit()};
            const profile plain(scheme, made_of(units));
            const bool is_profile = !is_dna && random.between(0, 2) == 0;
            queries.push_back(is_profile ? profile(scheme, plain.letters(), rows.emplace_back(random.rows_for(plain)))
                                         : plain);
            for (int targets = 0; targets < 5; ++targets) {
                add_pair(made_of(units));
            }
        }
    }

    std::string letters(std::size_t length) { return is_dna ? random.dna(length) : random.protein(length); }

    std::string unit() {
        std::string made = letters(random.between(1, static_cast<int>(longest)));
        const std::size_t period = random.between(0, 4) == 0 ? random.length(6) : made.size();
        for (std::size_t i = period; i < made.size(); ++i) {
            made[i] = made[i - period];
        }
        return made;
    }

    std::string_view made_of(const std::vector<std::string>& units) {
        std::string& made = sequences.emplace_back();
        for (int copy = random.between(1, 4); copy > 0; --copy) {
            std::string next = units[random.between(0, 4) == 0 ? 0 : copy % 2];
            for (int changes = random.between(0, 4); changes > 0; --changes) {
                next.replace(random.between(0, static_cast<int>(next.size()) - 1), random.between(0, 2),
                             letters(random.length(longest / 8)));
            }
            made += letters(random.length(longest / 2)) + next;
        }
        return made;
    }

    void add_pair(std::string_view target) {
        const auto size = static_cast<std::uint32_t>(queries.back().size());
        const auto skipped = static_cast<std::uint32_t>(random.between(0, 3) == 0 ? random.length(size) - 1 : 0);
        const int score = cpu::pair_aligner(queries.back().slice(skipped, size), simd).score(target);
        const bool is_exact = random.between(0, 3) > 0;
        pairs.push_back({.query = static_cast<std::uint32_t>(queries.size() - 1),
                         .rows = {skipped, size},
                         .target = target,
                         .score = is_exact ? score : score + 1,
                         .is_exact = is_exact,
                         .rules = {.least_score = 1 + score / static_cast<int>(random.length(20)),
                                   .most = random.length(25),
                                   .max_drop = random.between(0, 2) == 0 ? alignment_rules::any_drop
                                                                         : score / random.between(2, 12),
                                   .longest_boxed = random.between(0, 9) == 0 ? longest : SIZE_MAX,
                                   .near = random.length(longest / 2)}});
    }

    [[nodiscard]] profile rows_of(const pair_to_align& pair) const {
        return queries[pair.query].slice(pair.rows.begin, pair.rows.size());
    }

    generator random;
    bool is_dna;
    std::size_t longest;
    cpu::simd_kernels simd = cpu::supported_kernels().front();
    scoring_scheme scheme = blosum62();
    std::deque<std::string> sequences;
    std::deque<std::vector<score_row>> rows;
    std::vector<profile> queries;
    std::vector<pair_to_align> pairs;
};

struct aligner_kind {
    std::string name;
    cuda::gpu_options gpu{};
};

class BatchAligner : public testing::TestWithParam<aligner_kind> {
protected:
    using oracle = std::function<std::vector<scored_alignment>(const pair_to_align&)>;

    void SetUp() override {
        if (GetParam().name == "cpu") {
            aligner_ = cpu::make_aligner(cpu::supported_kernels().front(), threads_, false);
        } else if (const std::string reason = why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        } else {
#ifdef SWSEARCH_HAS_CUDA
            aligner_ = cuda::make_aligner(nullptr, GetParam().gpu);
#endif
        }
    }

    /// A GPU may decline only what its kernel does not offer.
    void expect_as(const pair_list& list, const oracle& answer) {
        aligner_->download({list.queries, list.pairs});
        aligner_->compute({});
        const std::vector<pair_alignments> found = aligner_->readback();
        ASSERT_EQ(found.size(), list.pairs.size());
        std::vector<std::vector<traced_alignment>> expected(found.size());
        threads_.for_each(found.size(), [&](std::size_t index) {
            std::ranges::transform(answer(list.pairs[index]), std::back_inserter(expected[index]), as_traced);
        });
        for (std::size_t index = 0; index < found.size(); ++index) {
            const pair_to_align& pair = list.pairs[index];
            if (const pair_alignments& own = found[index]) {
                ASSERT_EQ(*own, expected[index]) << "pair " << index;
                further += own->size() / 2;
            } else {
                ASSERT_NE(GetParam().name, "cpu");
                const bool has_dear_gaps = list.scheme.gaps.first() > INT8_MAX / 2;
                ASSERT_TRUE((!pair.rules.fit.is_local() && has_dear_gaps) ||
                            !cuda::suits_kernel(list.queries[pair.query], pair.score, pair.rules) ||
                            pair.rules.longest_boxed != SIZE_MAX)
                    << "pair " << index;
            }
        }
    }

    static inline unsigned next_seed = 0;
    std::size_t further = 0;

private:
    cpu::thread_pool threads_{allowed_cores()};
    std::unique_ptr<batch_aligner> aligner_;
};

TEST_P(BatchAligner, GivesTheReferencesAlignmentsOfAThousandPairs) {
    for (int trial = 0; trial < 4; ++trial) {
        SCOPED_TRACE(next_seed);
        const pair_list list(next_seed++, 250, 50);
        expect_as(list, [&](const pair_to_align& pair) {
            return reference_alignments(list.rows_of(pair), pair.target, pair.rules);
        });
    }
    EXPECT_GT(further, 300);
}

TEST_P(BatchAligner, FitsWholeSequencesAsTheReferenceDoes) {
    constexpr std::array parts{aligned_part::query, aligned_part::target, aligned_part::global};
    for (std::size_t trial = 0; trial < 16; ++trial) {
        SCOPED_TRACE(next_seed);
        pair_list list(next_seed++, 100, 40);
        const bool counts_edits = list.is_dna && trial >= 12;
        const fit_rule fit{counts_edits ? aligned_part::query : parts[trial % 3],
                           counts_edits ? list.random.between(0, 6) : fit_rule::any_edits};
        for (pair_to_align& pair : list.pairs) {
            // Only a short sequence fits into another.
            const auto most = static_cast<std::uint32_t>(list.random.between(7, 40));
            pair.rows.end =
                fit.part == aligned_part::query ? std::min(pair.rows.end, pair.rows.begin + most) : pair.rows.end;
            pair.target = fit.part == aligned_part::target ? pair.target.substr(0, most) : pair.target;
            pair.rules = {.least_score = list.random.between(1, 9),
                          .most = pair.rules.most,
                          .longest_boxed = SIZE_MAX,
                          .fit = fit};
        }
        std::erase_if(list.pairs,
                      [&](const pair_to_align& pair) { return std::cmp_less_equal(pair.rows.size(), fit.max_edits); });
        expect_as(list, [&](const pair_to_align& pair) {
            const auto all = reference_alignments(list.rows_of(pair), pair.target, pair.rules);
            for (const auto& [score, path] : all) {
                EXPECT_EQ(score_of(list.rows_of(pair), pair.target, path), score);
            }
            return all;
        });
    }
    EXPECT_GT(further, 100);
}

/// The reference would take minutes, so the CPU's aligner stands in for it.
TEST_P(BatchAligner, AlignsPairsOfManyBlocks) {
    for (int trial = 0; trial < 4; ++trial) {
        SCOPED_TRACE(next_seed);
        const pair_list list(next_seed++, 25, 1200);
        expect_as(list, [&](const pair_to_align& pair) {
            return cpu::pair_aligner(list.rows_of(pair), list.simd).align_all(pair.target, pair.score, pair.rules);
        });
    }
    EXPECT_GT(further, 20);
}

INSTANTIATE_TEST_SUITE_P(
    , BatchAligner,
    testing::Values(aligner_kind{"cpu"}, aligner_kind{"gpu"}, aligner_kind{"gpu_in_teams", {.team_cells = 0}},
                    aligner_kind{"gpu_small_card", {.memory_bytes = 24 << 20, .shared_bytes = 64 << 10}}),
    [](const auto& instance) { return instance.param.name; });

TEST(AlignPlan, StaysWithinItsMemoryAndTakesEveryPairInTurn) {
    const pair_list list(2, 3000, 300);
    for (const std::size_t memory : {1U << 20U, 8U << 20U, 256U << 20U}) {
        std::size_t turns = 0;
        for (std::size_t first = 0; first < list.pairs.size(); ++turns) {
            const cuda::align_plan plan(
                {list.queries, list.pairs}, first,
                {.memory_bytes = memory, .multiprocessors = 132, .shared_bytes = 200 << 10, .team_cells = 1'000'000});
            ASSERT_LE(plan.map().end, memory);
            ASSERT_LE(plan.shared_bytes(), 200 << 10);
            ASSERT_GT(plan.end(), first);
            first = plan.end();
        }
        EXPECT_EQ(turns == 1, memory == 256U << 20U);
    }
}

}  // namespace
}  // namespace swsearch::test
