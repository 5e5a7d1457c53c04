#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "tests/scheduler/rig.hpp"

namespace swsearch::scheduling {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::uint64_t> sizes_of(const timeline& trace, std::string_view name) {
    std::vector<std::uint64_t> sizes;
    for (const timeline::event& next : trace.events()) {
        if (next.name == name) {
            sizes.push_back(next.size);
        }
    }
    return sizes;
}

TEST(Streaming, OverlapsStagesUpToTheLowerBound) {
    for (const per_stage<double> stages : {per_stage<double>{1, 1, 1}, {1, 5, 2}, {4, 1, 2}, {1, 2, 3}}) {
        rig test;
        test.add(proportional(stages));
        scheduler pool(test.devices, test.options());
        for (int i = 0; i < 10; ++i) {
            pool.submit(idle_task());
        }
        pool.finish();
        const auto [download, kernel, readback] = stages;
        EXPECT_EQ(test.now(), download + kernel + readback + 9 * std::max({download, kernel, readback}));
        EXPECT_DOUBLE_EQ(lower_bound(pool.usage()), test.now());
    }
}

TEST(Streaming, CountsOverlappingKernelsOnce) {
    rig test;
    test.add(proportional({0, 1, 0}), {.name = {}, .slots = 2, .engines = {2, 2, 2}});
    scheduler pool(test.devices, test.options());
    for (const int size : {10, 2, 3}) {
        pool.submit(idle_task(size));
    }
    test.time.sleep(from_seconds(20));
    pool.submit(idle_task(1));
    pool.finish();
    EXPECT_DOUBLE_EQ(pool.usage()[0].busy_seconds.kernel, 11);
}

TEST(Streaming, BeginsUrgentTasksFirstAndOnlyThoseDuringAPause) {
    rig test;
    test.add(proportional({0, 1, 0}), {.name = {}, .slots = 1});
    scheduler pool(test.devices, test.options({.max_tasks = 2}));
    const auto submit_urgent = [&](std::uint64_t size) {
        task urgent = idle_task(size);
        urgent.is_urgent = true;
        pool.submit(std::move(urgent));
    };
    for (const int size : {1, 2, 3}) {
        pool.submit(idle_task(size));
    }
    submit_urgent(4);
    pool.pause(true);
    test.time.sleep(from_seconds(100));
    submit_urgent(5);
    test.time.sleep(from_seconds(100));
    EXPECT_THAT(sizes_of(test.trace, "kernel"), ElementsAre(1, 4, 5));
    pool.pause(false);
    pool.finish();
    EXPECT_THAT(sizes_of(test.trace, "kernel"), ElementsAre(1, 4, 5, 2, 3));
}

TEST(Streaming, LeavesSlotsFreeWhileADeviceHasAmpleWork) {
    const auto seconds_with = [](std::uint64_t ample_size) {
        rig test;
        test.add(proportional({0, 1, 1}), {.name = {}, .slots = 24, .engines = {24, 24, 24}, .ample_size = ample_size});
        scheduler pool(test.devices, test.options());
        for (int count = 0; count < 24; ++count) {
            pool.submit(idle_task(10));
        }
        pool.finish();
        return test.now();
    };
    // Tasks go in groups, and each group's readback overlaps the next one's kernels.
    EXPECT_EQ(seconds_with(UINT64_MAX), 20);
    EXPECT_EQ(seconds_with(120), 30);
    EXPECT_EQ(seconds_with(1), 70);
}

TEST(Streaming, SortsWhatTheWaitCountHoldsBack) {
    const auto order_with = [](std::size_t wait_tasks) {
        rig test;
        test.add(proportional({1, 1, 1}));
        scheduler pool(test.devices, test.options({.order = task_order::mountain, .wait_tasks = wait_tasks}));
        for (const int size : {3, 6, 1, 5, 2, 4}) {
            pool.submit(idle_task(size));
            test.time.sleep(from_seconds(100));
        }
        pool.finish();
        return sizes_of(test.trace, "kernel");
    };
    EXPECT_THAT(order_with(0), ElementsAre(3, 6, 1, 5, 2, 4));
    EXPECT_THAT(order_with(6), ElementsAre(2, 4, 6, 5, 3, 1));
    EXPECT_THAT(order_with(100), ElementsAre(2, 4, 6, 5, 3, 1));
}

TEST(Streaming, GainsFromSortingWhereStagesBalance) {
    const auto seconds_in = [](task_order order) {
        rig test;
        test.add(proportional({1, 1, 1}));
        scheduler pool(test.devices, test.options({.order = order, .wait_tasks = 400}));
        std::mt19937 random(1);
        for (int i = 0; i < 400; ++i) {
            pool.submit(idle_task(1 + random() % 100));
        }
        pool.finish();
        return test.now() / lower_bound(pool.usage());
    };
    EXPECT_GT(seconds_in(task_order::fifo), 1.2);
    EXPECT_LT(seconds_in(task_order::mountain), 1.02);
}

TEST(Streaming, HoldsTheSubmitterAtTheCapDespiteAWaitCount) {
    rig test;
    test.add(proportional({0, 1, 0}), {});
    scheduler pool(test.devices, test.options({.wait_tasks = 100, .max_bytes = 100}));
    task heavy = idle_task();
    heavy.bytes = 50;
    for (int i = 0; i < 10; ++i) {
        pool.submit(heavy);
    }
    // One task runs and two wait.
    EXPECT_EQ(test.now(), 7);
    pool.finish();
}

TEST(Streaming, CallsBackInOrderIfAsked) {
    for (const bool in_order : {false, true}) {
        rig test;
        test.add();
        scheduler pool(
            test.devices,
            test.options({.order = task_order::descending, .wait_tasks = 20, .callbacks_in_order = in_order}));
        std::vector<int> called;
        for (int size = 1; size <= 20; ++size) {
            task work = idle_task(size);
            work.callback = [&called, size] { called.push_back(size); };
            pool.submit(work);
        }
        pool.finish();
        EXPECT_EQ(called.size(), 20);
        EXPECT_EQ(std::ranges::is_sorted(called), in_order);
    }
}

TEST(Streaming, CancelsWhatHasNotStarted) {
    rig test;
    test.add();
    scheduler pool(test.devices, test.options());
    for (int i = 0; i < 100; ++i) {
        pool.submit(idle_task());
    }
    test.time.sleep(from_seconds(2.5));
    pool.cancel();
    EXPECT_FALSE(pool.submit(idle_task()));
    EXPECT_THROW(pool.wait(), cancelled);
    EXPECT_EQ(test.now(), 3);
}

TEST(Failure, GivesTheTasksToTheOthersAtAnyMoment) {
    for (int moment = 0; moment < 20; ++moment) {
        rig test;
        device_model doomed = proportional({1, 2, 1});
        doomed.fails_at = moment + 0.5;
        test.add(doomed);
        test.add(proportional({1, 2, 1}));
        scheduler pool(test.devices, test.options());
        std::vector<int> calls(40);
        for (int& count : calls) {
            task work = idle_task();
            work.device = (&count - calls.data()) % 3 == 0 ? std::optional<std::size_t>(0) : std::nullopt;
            work.callback = [&count] { ++count; };
            pool.submit(work);
        }
        pool.finish();
        EXPECT_THAT(calls, testing::Each(1));
        EXPECT_THAT(test.warnings,
                    ElementsAre("device 0 failed: a simulated failure; the other devices take its tasks"));
        EXPECT_TRUE(pool.usage()[0].failed);
    }
}

TEST(Failure, SaysWhenNoDeviceIsLeft) {
    rig test;
    for (const double moment : {1.5, 4.5}) {
        device_model doomed = proportional({0, 1, 0});
        doomed.fails_at = moment;
        test.add(doomed);
    }
    scheduler pool(test.devices, test.options());
    for (int i = 0; i < 20; ++i) {
        pool.submit(idle_task());
    }
    EXPECT_THAT([&] { pool.finish(); },
                ThrowsMessage<device_failure>(HasSubstr("device 1 failed: a simulated failure; no device is left")));
}

}  // namespace
}  // namespace swsearch::scheduling
