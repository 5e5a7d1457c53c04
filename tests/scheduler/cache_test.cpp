#include <gmock/gmock.h>

#include <numeric>

#include "tests/scheduler/rig.hpp"

namespace swsearch::scheduling {
namespace {

task using_regions(std::vector<access> regions) {
    task work = idle_task();
    work.regions = std::move(regions);
    return work;
}

class Cache : public testing::Test {
protected:
    /// The bytes that a task which reads the range causes to be sent.
    std::uint64_t read(scheduler& pool, range part) {
        const std::uint64_t before = pool.usage()[0].bytes_sent;
        task work = using_regions({reads(data.part(part))});
        work.stages.kernel = [&](const context& here) {
            EXPECT_TRUE(std::ranges::equal(here.regions[0], data.part(part).on_host()));
        };
        pool.submit(work);
        pool.finish();
        return pool.usage()[0].bytes_sent - before;
    }

    std::vector<char> memory = [] {
        std::vector<char> counted(100);
        std::iota(counted.begin(), counted.end(), 1);
        return counted;
    }();
    array<char> data{memory};
    rig test;
};

TEST_F(Cache, SendsOnlyWhatIsMissingOrChanged) {
    test.add();
    scheduler pool(test.devices, test.options());
    EXPECT_EQ(read(pool, {10, 50}), 40);
    EXPECT_EQ(read(pool, {20, 30}), 0);
    EXPECT_EQ(read(pool, {0, 60}), 20);
    pool.submit({.regions = {writes(data.part({25, 28}))}, .callback = [&] { std::fill_n(&memory[25], 3, 0); }});
    EXPECT_EQ(read(pool, {0, 60}), 3);
    EXPECT_EQ(read(pool, {10, 50}), 0);
    EXPECT_EQ(read(pool, {7, 7}), 0);
}

TEST_F(Cache, SendsEverythingWhenOff) {
    test.add();
    scheduler pool(test.devices, test.options({.cache = caching::off}));
    EXPECT_EQ(read(pool, {10, 50}), 40);
    EXPECT_EQ(read(pool, {10, 50}), 40);
}

TEST_F(Cache, EvictsTheLeastRecentlyUsed) {
    test.add(proportional({}), {.name = {}, .memory = 25});
    scheduler pool(test.devices, test.options());
    for (const auto& [first, sent] : {std::pair{0U, 10}, {10, 10}, {0, 0}, {20, 10}, {0, 0}, {10, 10}}) {
        EXPECT_EQ(read(pool, {first, first + 10}), sent);
    }
    EXPECT_THAT([&] { read(pool, {0, 26}); }, testing::ThrowsMessage<std::runtime_error>(
                                                  "a task's regions have 26 bytes, and device 0 has a budget of 25"));
}

TEST_F(Cache, DoesNotMistakeANewArrayForAnOldOne) {
    test.add();
    scheduler pool(test.devices, test.options());
    for (char round = 0; round < 20; ++round) {
        memory[0] = round;
        data = array<char>(memory);
        EXPECT_EQ(read(pool, {0, 100}), 100);
    }
}

TEST_F(Cache, CopiesNothingThatOnlyHostCodeReads) {
    test.add();
    scheduler pool(test.devices, test.options());
    pool.submit(using_regions({reads_on_host(data.whole())}));
    pool.finish();
    EXPECT_EQ(pool.usage()[0].bytes_sent, 0);
    EXPECT_THROW((void)data.part({90, 101}), std::out_of_range);
}

TEST_F(Cache, SteersTasksToTheirRegions) {
    const auto bytes_sent = [&](caching cache) {
        rig pair;
        pair.add(proportional({0, 1, 0}), {});
        pair.add(proportional({0, 1, 0}), {});
        scheduler pool(pair.devices, pair.options({.wait_tasks = 100, .cache = cache}));
        for (const std::size_t part : {0, 1, 1, 0, 0, 0, 1, 1}) {
            pool.submit(using_regions({reads(data.part({part * 10, part * 10 + 10}))}));
        }
        pool.finish();
        EXPECT_EQ(pair.now(), 4);
        return pool.usage()[0].bytes_sent + pool.usage()[1].bytes_sent;
    };
    EXPECT_EQ(bytes_sent(caching::off), 80);
    EXPECT_EQ(bytes_sent(caching::on), 40);
    EXPECT_EQ(bytes_sent(caching::placed), 20);
}

TEST_F(Cache, ReportsKeptResultsThatWereLostAndStaysUsable) {
    device_model doomed = proportional({0, 1, 0});
    doomed.fails_at = 1.5;
    test.add(doomed);
    test.add();
    scheduler pool(test.devices, test.options());
    task writer = using_regions({writes(data.whole())});
    writer.keeps_results = true;
    writer.device = 0;
    pool.submit(writer);
    pool.finish();
    test.time.sleep(from_seconds(1));
    pool.submit({.regions = {reads(data.whole())}, .callback = [] { FAIL(); }});
    EXPECT_THROW(pool.finish(), lost_data);
    pool.submit(writer);
    pool.submit({.regions = {reads(data.whole())}});
    pool.finish();
    EXPECT_EQ(pool.usage()[1].bytes_received, 100);
}

}  // namespace
}  // namespace swsearch::scheduling
