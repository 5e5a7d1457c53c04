// Counts the steps of the Collatz sequences from a million numbers, on the GPU and on the CPU at the same time.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <scheduler/offload.cuh>

struct collatz_steps {
    __host__ __device__ int operator()(std::uint64_t number) const {
        int steps = 0;
        for (; number > 1; ++steps) {
            number = number % 2 == 0 ? number / 2 : 3 * number + 1;
        }
        return steps;
    }
};

int main() try {
    using namespace swsearch::scheduling;
    std::vector<std::uint64_t> numbers(1'000'000);
    std::iota(numbers.begin(), numbers.end(), 1);

    cuda_device gpu;
    scheduler pool({&gpu});
    auto pending = offload<int>(pool, numbers, collatz_steps{}, {.gpus = 1, .items_per_block = 256});

    std::vector<int> expected(numbers.size());
    std::ranges::transform(numbers, expected.begin(), collatz_steps{});

    const std::vector<int> steps = pending.get();
    std::cout << "at most " << std::ranges::max(steps) << " steps\n";
    return steps == expected ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << "offload: " << failure.what() << '\n';
    return 1;
}
