#include "scheduler/scheduler.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <utility>

namespace swsearch::scheduling {
namespace {

task idle_task(std::size_t bytes = 0) {
    return {.size = 1, .bytes = bytes, .run = [](stage, placement) {}, .callback = [] {}};
}

void run_through(dispatcher& plan, const command& download) {
    plan.finish(download);
    plan.finish(plan.start(download.where.device).value());
    plan.finish(plan.start(download.where.device).value());
}

TEST(Dispatcher, OverlapsTheStagesOfThreeTasks) {
    dispatcher plan({});
    plan.add_device({.name = "gpu", .slots = 3});
    for (int i = 0; i < 4; ++i) {
        plan.submit(idle_task());
    }
    std::vector<command> running;
    for (int round = 0; round < 3; ++round) {
        for (const command& done : std::exchange(running, {})) {
            plan.finish(done);
        }
        while (const auto next = plan.start(0)) {
            running.push_back(*next);
        }
    }
    std::map<stage, std::uint64_t> in_stage;
    for (const command& next : running) {
        in_stage[next.step] = next.id;
    }
    EXPECT_EQ(running.size(), 3);
    EXPECT_EQ(in_stage, (decltype(in_stage){{stage::download, 2}, {stage::kernel, 1}, {stage::readback, 0}}));
}

TEST(Dispatcher, HoldsTasksUntilTheWaitCountTheCapOrTheEnd) {
    const auto starts_after = [](std::size_t tasks, std::size_t bytes, bool close) {
        dispatcher plan({.wait_tasks = 3, .max_bytes = 100});
        plan.add_device({.name = "cpu"});
        for (std::size_t i = 0; i < tasks; ++i) {
            plan.submit(idle_task(bytes));
        }
        if (close) {
            plan.close();
        }
        return plan.start(0).has_value();
    };
    EXPECT_FALSE(starts_after(2, 0, false));
    EXPECT_TRUE(starts_after(3, 0, false));
    EXPECT_TRUE(starts_after(2, 50, false));
    EXPECT_TRUE(starts_after(2, 0, true));
}

TEST(Dispatcher, CountsResultsThatWaitForASlowDeviceAgainstTheCap) {
    dispatcher plan({.max_bytes = 100, .callbacks_in_order = true});
    plan.add_device({.name = "slow"});
    plan.add_device({.name = "fast"});
    plan.submit(idle_task(40));
    const command slow = plan.start(0).value();
    int overtaking = 0;
    for (; plan.has_room(); ++overtaking) {
        plan.submit(idle_task(40));
        run_through(plan, plan.start(1).value());
        EXPECT_FALSE(plan.retire());
    }
    EXPECT_EQ(overtaking, 3);
    run_through(plan, slow);
    EXPECT_EQ(plan.retire().value().first, 0);
}

class host_device final : public device {
public:
    explicit host_device(std::size_t slots) : device({.name = "host", .slots = slots, .engines = {1, slots, 1}}) {}
    void execute(const task& work, stage step, placement where) override { work.run(step, where); }
};

TEST(Scheduler, RunsEveryStageOnceWithTheSlotToItselfInEveryOrder) {
    using enum task_order;
    for (const task_order order : {fifo, ascending, descending, mountain}) {
        host_device wide(3);
        cpu_device narrow("cpu");
        std::array<std::array<int, 3>, 2> holder{};
        std::vector<std::string> stages(500);
        std::vector<int> called;
        scheduler pool({.order = order, .wait_tasks = 1000, .max_tasks = 20, .callbacks_in_order = true});
        const std::jthread reader([&] {
            for (int id = 0; id < 500; ++id) {
                const auto run = [&, id](stage step, placement where) {
                    int& owner = holder.at(where.device).at(where.slot);
                    owner = step == stage::download ? id : owner;
                    stages[id] += owner == id ? "DKR"[static_cast<int>(step)] : '!';
                };
                pool.submit({.size = id * 37U % 101, .run = run, .callback = [&, id] { called.push_back(id); }});
            }
            pool.close();
        });
        pool.add_device(wide);
        pool.add_device(narrow);
        pool.wait();

        std::vector<int> expected(500);
        std::iota(expected.begin(), expected.end(), 0);
        EXPECT_EQ(called, expected);
        EXPECT_THAT(stages, testing::Each("DKR"));
        EXPECT_EQ(pool.usage()[0].tasks + pool.usage()[1].tasks, 500);
    }
}

TEST(Scheduler, PassesAnErrorToTheWaiterAndReleasesTheSubmitter) {
    for (const bool in_callback : {false, true}) {
        cpu_device cpu("cpu");
        scheduler pool({.max_tasks = 2});
        pool.add_device(cpu);
        task broken = idle_task();
        if (in_callback) {
            broken.callback = [] { throw std::runtime_error("broken"); };
        } else {
            broken.run = [](stage, placement) { throw std::runtime_error("broken"); };
        }
        const std::jthread endless([&] {
            while (pool.submit(broken)) {
            }
        });
        EXPECT_THAT([&] { pool.wait(); }, testing::ThrowsMessage<std::runtime_error>("broken"));
        EXPECT_TRUE(pool.stop_token().stop_requested());
    }
}

}  // namespace
}  // namespace swsearch::scheduling
