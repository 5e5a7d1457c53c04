#include "scheduler/relay.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

#include "scheduler/local_device.hpp"
#include "scheduler/proxy.hpp"
#include "tests/scheduler/random_program.hpp"
#include "tests/scheduler/rig.hpp"
#include "tests/support/pipe_pair.hpp"

namespace swsearch::scheduling {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

relayed_task make_mixer(std::string_view description) {
    return {.stages = job_stages(description, [](std::string_view name) {
                return name == "idle" ? [](range, const context&) {} : mixer(name);
            })};
}

/// A host with two devices, in this process.
struct remote_host {
    explicit remote_host(task_maker make)
        : server([this, make = std::move(make)] { relay(wires.far, {&first, &second}, make, {.host = "far"}); }) {}

    test::pipe_pair wires;
    threaded_device first{{.name = "a", .slots = 2, .engines = {2, 2, 2}, .memory = 100}};
    threaded_device second{{.name = "b", .slots = 2}};
    std::jthread server;
    proxy device{wires.near};
};

task portable_task(const std::string& description) {
    task work = idle_task();
    work.describe = [description] { return description; };
    return work;
}

TEST(Relay, RunsJobsAsAPlainLoopDoes) {
    remote_host one(make_mixer);
    remote_host other(make_mixer);
    cpu_device cpu;
    for (unsigned seed = 0; seed < 30; ++seed) {
        random_program program(seed);
        std::vector<device*> devices{&one.device, &other.device, &cpu};
        devices.resize(1 + seed / 10);
        scheduler pool(devices, {.cache = static_cast<caching>(seed % 3)});
        ASSERT_TRUE(program.run(pool)) << seed;
    }
    EXPECT_EQ(one.device.traits().name, "far: a, b");
}

TEST(Relay, GetsARegionOnceForAllItsDevicesAndAnswers) {
    remote_host host([](std::string_view description) {
        const auto sum = std::make_shared<int>(std::stoi(std::string(description)));
        return relayed_task{.stages = {.kernel = [sum](const context& here) { *sum += *here.data<int>(0); }},
                            .answer = [sum] { return std::to_string(*sum); }};
    });
    const std::vector<int> values(10'000, 100);
    const array<const int> shared(values);
    std::vector<std::string> answers(20);
    scheduler pool({&host.device});
    for (std::size_t index = 0; index < answers.size(); ++index) {
        task work = portable_task(std::to_string(index));
        work.regions = {reads_on_host(shared.whole())};
        work.take_answer = [&answers, index](std::string_view answer) { answers[index] = answer; };
        pool.submit(work);
    }
    pool.finish();
    EXPECT_EQ(answers.back(), "119");
    EXPECT_THAT(host.wires.near.bytes_sent.load(), testing::AllOf(testing::Gt(40'000), testing::Lt(45'000)));
}

TEST(Relay, FailsAsOneDeviceWhenAllOfItsOwnHave) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::atomic<int> lives = static_cast<int>(seed);
        remote_host doomed([&](std::string_view description) {
            relayed_task made = make_mixer(description);
            made.stages.readback = [&](const context&) {
                if (--lives < 0) {
                    throw device_failure("smoke");
                }
            };
            return made;
        });
        remote_host sound(make_mixer);
        random_program program(seed);
        scheduler pool({&doomed.device, &sound.device}, {.warn = [](const std::string&) {}});
        ASSERT_TRUE(program.run(pool)) << seed;
    }
}

TEST(Relay, PassesOnErrors) {
    const task_maker refuses = [](std::string_view) -> relayed_task { throw std::runtime_error("broken"); };
    const task_maker throws = [](std::string_view) {
        return relayed_task{.stages = {.kernel = [](const context&) { throw std::runtime_error("broken"); }}};
    };
    for (const task_maker& make : {refuses, throws}) {
        remote_host host(make);
        scheduler pool({&host.device});
        pool.submit(portable_task(""));
        EXPECT_THAT([&] { pool.finish(); }, ThrowsMessage<std::runtime_error>("far: a, b: broken"));
    }
    test::pipe_pair wires;
    refuse_relay(wires.far, "no GPU");
    EXPECT_THAT([&] { const proxy refused(wires.near); }, ThrowsMessage<std::runtime_error>(HasSubstr("no GPU")));
}

TEST(Relay, IsNotWaitedForOnCancelling) {
    std::latch started(1);
    std::latch released(1);
    remote_host host([&](std::string_view) {
        return relayed_task{.stages = {.kernel = [&](const context&) {
                                started.count_down();
                                released.wait();
                            }}};
    });
    scheduler pool({&host.device});
    pool.submit(portable_task(""));
    started.wait();
    pool.cancel();
    EXPECT_THROW(pool.wait(), cancelled);
    released.count_down();
}

}  // namespace
}  // namespace swsearch::scheduling
