// With real threads, for ThreadSanitizer above all.
#include <gmock/gmock.h>

#include <latch>
#include <numeric>

#include "scheduler/local_device.hpp"
#include "tests/scheduler/random_program.hpp"
#include "tests/scheduler/rig.hpp"

namespace swsearch::scheduling {
namespace {

TEST(Threads, RunEveryStageOnceWithTheSlotToItselfInEveryOrder) {
    using enum task_order;
    for (const task_order order : {fifo, ascending, descending, mountain}) {
        threaded_device wide({.name = "wide", .slots = 3, .engines = {1, 3, 1}});
        cpu_device narrow;
        std::array<std::array<int, 3>, 2> holder{};
        std::vector<std::string> stages(500);
        std::vector<int> called;
        scheduler pool({.order = order, .wait_tasks = 1000, .max_tasks = 20, .callbacks_in_order = true});
        const std::jthread reader([&] {
            for (int id = 0; id < 500; ++id) {
                const auto mark = [&, id](char letter) {
                    return [&, id, letter](const context& here) {
                        int& owner = holder.at(here.where.device).at(here.where.slot);
                        owner = letter == 'D' ? id : owner;
                        stages[id] += owner == id ? letter : '!';
                    };
                };
                pool.submit({.size = id * 37U % 101, .stages = {mark('D'), mark('K'), mark('R')}, .callback = [&, id] {
                                 called.push_back(id);
                             }});
            }
            pool.close();
        });
        pool.start({&wide, &narrow});
        pool.wait();

        std::vector<int> expected(500);
        std::iota(expected.begin(), expected.end(), 0);
        EXPECT_EQ(called, expected);
        EXPECT_THAT(stages, testing::Each("DKR"));
        EXPECT_EQ(pool.usage()[0].tasks + pool.usage()[1].tasks, 500);
    }
}

TEST(Threads, PassAnErrorToTheWaiterAndReleaseTheSubmitter) {
    for (const bool in_callback : {false, true}) {
        cpu_device cpu;
        scheduler pool({&cpu}, {.max_tasks = 2});
        task broken = idle_task();
        if (in_callback) {
            broken.callback = [] { throw std::range_error("broken"); };
        } else {
            broken.stages.readback = [](const context&) { throw std::range_error("broken"); };
        }
        const std::jthread endless([&] {
            while (pool.submit(broken)) {
            }
        });
        EXPECT_THAT([&] { pool.wait(); }, testing::ThrowsMessage<std::range_error>("broken"));
    }
}

TEST(Threads, TellALongStageToStopAndWaitForIt) {
    cpu_device cpu;
    std::latch started(1);
    bool ended = false;
    scheduler pool({&cpu});
    pool.submit({.stages = {.kernel = [&](const context& here) {
                     started.count_down();
                     while (!here.stop.stop_requested()) {
                         std::this_thread::yield();
                     }
                     ended = true;
                 }}});
    started.wait();
    pool.cancel();
    EXPECT_THROW(pool.wait(), cancelled);
    EXPECT_TRUE(ended);
}

TEST(Threads, RunJobsAsAPlainLoopDoes) {
    threaded_device small({.name = "small", .slots = 3, .engines = {2, 2, 2}, .memory = 80});
    threaded_device large({.name = "large", .slots = 4, .engines = {4, 4, 4}});
    cpu_device cpu;
    for (unsigned seed = 0; seed < 45; ++seed) {
        random_program program(seed);
        scheduler pool({&small, &large, &cpu}, {.cache = static_cast<caching>(seed % 3)});
        ASSERT_TRUE(program.run(pool)) << seed;
    }
}

}  // namespace
}  // namespace swsearch::scheduling
