#include "tests/align_kernels/scanner_fixture.hpp"

#include <algorithm>

#include "align_kernels/cpu/cpu_scanner.hpp"
#include "align_kernels/traceback/reference.hpp"
#include "search/engine/cores.hpp"
#include "tests/support/program.hpp"

#ifdef SWSEARCH_HAS_CUDA
#include "align_kernels/cuda/gpu_scanner.hpp"
#include "align_kernels/cuda/piece_store.hpp"
#endif

namespace swsearch::test {
namespace {

/// Keeps the first window with the best score, for each pair. No window may come twice.
void keep_best_windows(std::vector<found_pair>& pairs) {
    const auto rank = [](const found_pair& pair) {
        return std::tuple(pair.query, pair.target, -pair.score, pair.window.begin);
    };
    std::ranges::sort(pairs, {}, rank);
    EXPECT_TRUE(std::ranges::adjacent_find(pairs, {}, rank) == pairs.end());
    const auto same = [](const found_pair& a, const found_pair& b) {
        return a.query == b.query && a.target == b.target;
    };
    pairs.erase(std::unique(pairs.begin(), pairs.end(), same), pairs.end());
}

void expect_alignment_within(const found_pair& pair, const profile& query, std::string_view target) {
    if (pair.window.size() < target.size() || pair.rows.size() < query.size()) {
        const alignment whole = reference_alignment(query, target);
        const alignment inner =
            reference_alignment(query.slice(pair.rows.begin, pair.rows.size()), pair.window.of(target));
        ASSERT_EQ(pair.window.begin + inner.target_begin, whole.target_begin);
        ASSERT_EQ(pair.rows.begin + inner.query_begin, whole.query_begin);
        ASSERT_EQ(inner.columns, whole.columns);
    }
}

}  // namespace

void Scanner::SetUp() {
    constexpr std::array rules{bounding::always, bounding::where_it_pays};
    if (GetParam().name.starts_with("gpu")) {
        if (const std::string reason = why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
#ifdef SWSEARCH_HAS_CUDA
        const auto store =
            GetParam().kept_bytes > 0 ? std::make_shared<cuda::piece_store>(GetParam().kept_bytes) : nullptr;
        std::ranges::transform(rules, scanners_.begin(),
                               [&](bounding rule) { return cuda::make_scanner(nullptr, GetParam().gpu, rule, store); });
#endif
        return;
    }
    const auto supported = cpu::supported_kernels();
    const auto found = std::ranges::find(supported, GetParam().name, &cpu::simd_kernels::name);
    if (found == supported.end()) {
        GTEST_SKIP() << "this processor lacks " << GetParam().name;
    }
    std::ranges::transform(rules, scanners_.begin(),
                           [&](bounding rule) { return cpu::make_scanner(*found, threads_, rule); });
}

std::vector<std::vector<int>> Scanner::reference_scores(const std::vector<profile>& queries, const sequences& targets) {
    std::vector scores(queries.size(), std::vector<int>(targets.size()));
    cpu::thread_pool(allowed_cores()).for_each(queries.size() * targets.size(), [&](std::size_t i) {
        const std::size_t query = i / targets.size();
        scores[query][i % targets.size()] = reference_score(queries[query], targets[i % targets.size()]);
    });
    return scores;
}

void Scanner::expect_reference(const scoring_scheme& scheme, const sequences& queries, const sequences& targets,
                               const std::vector<int>& floors) {
    const std::vector<profile> profiles = profiles_of(scheme, queries);
    expect_scores(profiles, targets, floors, reference_scores(profiles, targets));
}

void Scanner::expect_scores(const std::vector<profile>& queries, const sequences& targets, std::vector<int> floors,
                            const std::vector<std::vector<int>>& scores, std::size_t wanted) {
    floors.resize(queries.size(), 1);
    std::vector<int> needed = floors;
    for (std::size_t q = 0; q < queries.size() && wanted <= targets.size(); ++q) {
        std::vector<int> own = scores[q];
        std::ranges::sort(own, std::greater{});
        needed[q] = std::max(floors[q], own[wanted - 1]);
    }
    std::vector<scored_pair> expected;
    double cells = 0;
    for (std::uint32_t q = 0; q < queries.size(); ++q) {
        for (std::uint32_t t = 0; t < targets.size(); ++t) {
            cells += static_cast<double>(queries[q].size() * targets[t].size());
            if (scores[q][t] >= needed[q]) {
                expected.push_back({.query = q, .target = t, .score = scores[q][t]});
            }
        }
    }
    const std::vector<std::string_view> views(targets.begin(), targets.end());
    const auto lasting = std::make_shared<int>();
    for (const std::size_t which : {always, choosing}) {
        SCOPED_TRACE(which == always ? "always bounding" : "choosing");
        scanners_[which]->download(
            {.queries = queries, .targets = views, .floors = floors, .wanted = wanted, .lasting = lasting});
        scanners_[which]->compute({});
        auto [found, rescored_cells] = scanners_[which]->readback();
        rescored[which] = static_cast<double>(rescored_cells) / cells;
        keep_best_windows(found);
        std::erase_if(found, [&](const found_pair& pair) {
            return pair.score < needed[pair.query] && pair.score >= floors[pair.query];
        });
        const auto [got, missed] =
            std::ranges::mismatch(found, expected, {}, [](const scored_pair& pair) { return pair; });
        ASSERT_TRUE(missed == expected.end())
            << "query " << missed->query << " and target " << missed->target << " score " << missed->score
            << ", but the next pair found scores " << (got == found.end() ? 0 : got->score);
        ASSERT_EQ(found.size(), expected.size());
        // Both cut the same windows.
        for (const found_pair& pair : std::span(found).first(which == always ? found.size() : 0)) {
            expect_alignment_within(pair, queries[pair.query], targets[pair.target]);
        }
    }
}

scan_result Scanner::scan(const scan_request& request) {
    scanners_[choosing]->download(request);
    scanners_[choosing]->compute({});
    return scanners_[choosing]->readback();
}

using enum cuda::arithmetic;
INSTANTIATE_TEST_SUITE_P(
    , Scanner,
    testing::Values(scanner_kind{"avx512"}, scanner_kind{"avx2", {}, 1}, scanner_kind{"sse4", {}, 3},
                    scanner_kind{"neon"}, scanner_kind{"gpu"}, scanner_kind{"gpu_int32", {.cells = int32}},
                    scanner_kind{"gpu_half_as_on_sm75", {.cells = half, .shared_bytes = 64U << 10U}},
                    scanner_kind{"gpu_half_as_on_sm89", {.cells = half, .shared_bytes = 99U << 10U}},
                    scanner_kind{"gpu_short_of_memory", {.memory_bytes = 400U << 10U}},
                    scanner_kind{"gpu_keeping_targets", {.memory_bytes = 4U << 20U, .uses_host = true}, 2, 8U << 20U}),
    [](const auto& instance) { return instance.param.name; });

}  // namespace swsearch::test
