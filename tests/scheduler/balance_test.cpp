#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "tests/scheduler/rig.hpp"

namespace swsearch::scheduling {
namespace {

/// Of the sum of the speeds.
double efficiency(const std::vector<double>& speeds, task_order order, std::size_t max_tasks) {
    rig test;
    for (const double speed : speeds) {
        test.add(proportional({0.1 / speed, 1 / speed, 0.1 / speed}));
    }
    scheduler pool(test.devices, test.options({.order = order, .max_tasks = max_tasks}));
    std::mt19937 random(1);
    double total = 0;
    for (int i = 0; i < 800; ++i) {
        const std::uint64_t size = 20 + random() % 100;
        total += static_cast<double>(size);
        pool.submit(idle_task(size));
    }
    pool.finish();
    return total / std::reduce(speeds.begin(), speeds.end()) / test.now();
}

TEST(Balance, ReachesTheSumOfTheSpeeds) {
    using enum task_order;
    for (const task_order order : {fifo, ascending, descending, mountain}) {
        for (const std::size_t max_tasks : {50, 4096}) {
            EXPECT_GT(efficiency(std::vector(8, 1.0), order, max_tasks), 0.95);
            EXPECT_GT(efficiency({0.05, 1, 1, 0.5, 0.25, 1}, order, max_tasks), 0.95);
        }
    }
}

TEST(Balance, KeepsTheLastBigTaskFromASlowDevice) {
    rig test;
    test.add(proportional({0, 10, 0}), {});
    test.add(proportional({0, 1, 0}), {});
    scheduler pool(test.devices, test.options({.wait_tasks = 100}));
    // The slow device comes free at 10, when the fast one is busy until 15 and the big task is next.
    for (const int size : {1, 5, 10, 50, 1}) {
        pool.submit(idle_task(size));
    }
    pool.finish();
    EXPECT_EQ(test.now(), 65);
    EXPECT_EQ(pool.usage()[0].size, 2);
}

TEST(Balance, TrustsGuessesOnlyUntilItHasMeasured) {
    rig test;
    test.add(proportional({0, 100, 0}), {.name = {}, .speed = 0.01});
    test.add(proportional({0, 1, 0}), {.name = {}, .speed = 1});
    test.add(proportional({0, 1, 0}), {.name = {}, .speed = 0.1});
    scheduler pool(test.devices, test.options({.wait_tasks = 100}));
    for (int i = 0; i < 40; ++i) {
        pool.submit(idle_task());
    }
    pool.finish();
    EXPECT_EQ(pool.usage()[0].tasks, 0);
    EXPECT_EQ(test.now(), 20);
}

}  // namespace
}  // namespace swsearch::scheduling
