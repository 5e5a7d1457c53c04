#include <gmock/gmock.h>

#include <numeric>

#include "scheduler/offload.cuh"

namespace swsearch::scheduling {
namespace {

struct square {
    __device__ long operator()(int number) const { return long{number} * number; }
};

__global__ void add_left_neighbour(const unsigned* before, unsigned* after) {
    after[threadIdx.x] = before[threadIdx.x] + before[threadIdx.x + 1];
}

class Gpu : public testing::Test {
protected:
    void SetUp() override {
        try {
            (void)count_gpus();
        } catch (const device_failure& reason) {
            ASSERT_EQ(std::getenv("SWSEARCH_REQUIRE_GPU"), nullptr) << reason.what();
            GTEST_SKIP() << reason.what();
        }
    }
};

TEST_F(Gpu, OffloadsAnyCountAtAnyGranularity) {
    cuda_device first;
    cuda_device second;
    scheduler pool({&first, &second});
    for (const std::size_t count : {0, 1, 1000, 100'001}) {
        std::vector<int> numbers(count);
        std::iota(numbers.begin(), numbers.end(), -5);
        std::vector<long> expected(count);
        std::ranges::transform(numbers, expected.begin(), [](long number) { return number * number; });
        std::vector<std::future<std::vector<long>>> pending;
        for (const offload_options options : {offload_options{1, 1}, {2, 7}, {5, 1000}, {2, SIZE_MAX}}) {
            pending.push_back(offload<long>(pool, numbers, square{}, options));
        }
        for (auto& result : pending) {
            EXPECT_EQ(result.get(), expected);
        }
    }
    pool.cancel();
    EXPECT_THROW(offload<long>(pool, std::vector{1}, square{}).get(), cancelled);
}

TEST_F(Gpu, RunsJobsWithinABudgetAndPastAFailedLaunch) {
    constexpr std::size_t size = 4096;
    std::array<std::vector<unsigned>, 2> memory{std::vector<unsigned>(size + 1), std::vector<unsigned>(size + 1)};
    std::iota(memory[0].begin() + 1, memory[0].end(), 7);
    std::vector<unsigned> expected = memory[0];
    const std::array rows{array<unsigned>(memory[0]), array<unsigned>(memory[1])};
    std::vector<job> steps;
    for (std::size_t step = 0; step < 8; ++step) {
        std::adjacent_difference(expected.begin(), expected.end(), expected.begin(), std::plus());
        const auto regions = [&, step](range part) {
            return std::vector{reads(rows[step % 2].part({part.begin, part.end + 1})),
                               writes(rows[1 - step % 2].part({part.begin + 1, part.end + 1}))};
        };
        const auto kernel = [step](range part, const context& here) {
            const std::size_t threads = step == 4 && here.where.device == 1 ? 5000 : part.size();
            add_left_neighbour<<<1, threads, 0, here.stream>>>(here.data<unsigned>(0), here.data<unsigned>(1));
        };
        steps.push_back({size, 256, regions, kernel, step < 7, [](range part) { return part.begin * 2 / size; }});
    }
    cuda_device tight(0, {.memory = 6000});
    cuda_device doomed;
    std::string warning;
    scheduler pool({&tight, &doomed}, {.warn = [&](const std::string& text) { warning = text; }});
    run_jobs(pool, steps);
    EXPECT_EQ(memory[0], expected);
    EXPECT_THAT(warning, testing::HasSubstr("the other devices take its tasks"));
}

}  // namespace
}  // namespace swsearch::scheduling
