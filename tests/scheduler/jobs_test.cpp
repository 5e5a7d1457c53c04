#include <gmock/gmock.h>

#include "tests/scheduler/random_program.hpp"
#include "tests/scheduler/rig.hpp"

namespace swsearch::scheduling {
namespace {

TEST(Jobs, MatchAPlainLoopOnAnyDevicesThroughEvictionsAndFailures) {
    std::size_t failures = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        rig test;
        for (unsigned count = 1 + random() % 4; count > 0; --count) {
            device_model model = proportional({0.1, 0.1 * static_cast<double>(1 + random() % 20), 0.1});
            model.bytes_per_second = static_cast<double>(1 + random() % 50);
            model.fails_at = count > 1 && random() % 2 == 0 ? static_cast<double>(random() % 600) : INFINITY;
            test.add(model, {.name = {},
                             .slots = 1 + random() % 4,
                             .engines = {1 + random() % 2, 1 + random() % 2, 1 + random() % 2},
                             .memory = random() % 2 == 0 ? 42 + random() % 100 : SIZE_MAX,
                             .kernels_see_host = random() % 6 == 0});
        }
        random_program program(seed);
        scheduler pool(test.devices, test.options({.order = static_cast<task_order>(random() % 4),
                                                   .max_tasks = 1 + random() % 100,
                                                   .callbacks_in_order = random() % 4 == 0,
                                                   .cache = static_cast<caching>(random() % 3)}));
        SCOPED_TRACE(seed);
        ASSERT_TRUE(program.run(pool));
        failures += test.warnings.size();
    }
    EXPECT_GT(failures, 50);
}

/// Ten steps over 64 rows of one byte, in bands of 8. Returns the bytes sent and received.
std::pair<std::uint64_t, std::uint64_t> stencil_traffic(std::size_t devices, caching cache) {
    std::array<std::array<char, 64>, 2> memory{};
    const std::array grids{array<char>(memory[0]), array<char>(memory[1])};
    std::vector<job> steps;
    for (std::size_t step = 0; step < 10; ++step) {
        const auto regions = [&, step](range rows) {
            const range around{std::max<std::size_t>(rows.begin, 1) - 1, std::min<std::size_t>(rows.end + 1, 64)};
            return std::vector{reads(grids[step % 2].part(around)), writes(grids[1 - step % 2].part(rows))};
        };
        steps.push_back({.blocks = 64,
                         .blocks_per_task = 8,
                         .regions = regions,
                         .kernel = [](range, const context&) {},
                         .keeps_results = step < 9});
    }
    steps[0].device = [&](range rows) { return rows.begin * devices / 64; };
    rig test;
    while (test.devices.size() < devices) {
        test.add(proportional({0, 1 + static_cast<double>(test.devices.size()), 0}));
    }
    scheduler pool(test.devices, test.options({.cache = cache}));
    run_jobs(pool, steps);
    std::pair<std::uint64_t, std::uint64_t> bytes;
    for (const device_usage& used : pool.usage()) {
        bytes.first += used.bytes_sent;
        bytes.second += used.bytes_received;
    }
    return bytes;
}

TEST(Jobs, MoveOnlyTheBordersOfAStencilBetweenItsFirstStepAndItsLast) {
    EXPECT_THAT(stencil_traffic(1, caching::placed), testing::Pair(64, 64));
    EXPECT_THAT(stencil_traffic(2, caching::placed), testing::Pair(64 + 10 * 2, 64 + 9 * 2));
    EXPECT_THAT(stencil_traffic(1, caching::off), testing::Pair(10 * (64 + 14), 10 * 64));
}

TEST(Jobs, SpreadOverDevicesThoughOneKeptTheirCommonInput) {
    std::array<std::array<char, 64>, 2> memory{};
    const array<char> common(memory[0]);
    const array<char> out(memory[1]);
    const job_kernel nothing = [](range, const context&) {};
    const std::vector<job> jobs{
        {.blocks = 1,
         .regions = [&](range) { return std::vector{writes(common.whole())}; },
         .kernel = nothing,
         .keeps_results = true},
        {.blocks = 64,
         .blocks_per_task = 4,
         .regions = [&](range part) { return std::vector{reads(common.whole()), writes(out.part(part))}; },
         .kernel = nothing}};
    rig test;
    test.add();
    test.add();
    scheduler pool(test.devices, test.options());
    run_jobs(pool, jobs);
    EXPECT_EQ(test.now(), 1 + 32);
}

}  // namespace
}  // namespace swsearch::scheduling
