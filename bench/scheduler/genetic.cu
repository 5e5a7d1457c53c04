// Split-phase offload: a genetic algorithm sends each generation to the GPUs to be evaluated.
//
//     genetic [repeats of each evaluation]
#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "bench/scheduler/measure.hpp"
#include "scheduler/offload.cuh"

namespace {

using namespace swsearch::scheduling;

constexpr int dimensions = 10;

struct individual {
    float genes[dimensions];  // NOLINT(modernize-avoid-c-arrays): device code cannot call std::array's members
};

/// Both have their minimum, 0, within the limit.
struct rastrigin {
    static constexpr const char* name = "Rastrigin";
    static constexpr float limit = 5.12F;

    __host__ __device__ static float term(const float* x, int i) {
        return x[i] * x[i] + 10 - 10 * cosf(2 * std::numbers::pi_v<float> * x[i]);
    }
};

struct rosenbrock {
    static constexpr const char* name = "Rosenbrock";
    static constexpr float limit = 2.048F;

    __host__ __device__ static float term(const float* x, int i) {
        const float valley = i == 0 ? 0 : x[i] - x[i - 1] * x[i - 1];
        return i == 0 ? 0 : 100 * valley * valley + (1 - x[i - 1]) * (1 - x[i - 1]);
    }
};

/// The kernel. Repeats stand for a costly function; each depends on the one before, so that none is optimised away.
template <class problem>
struct fitness {
    std::size_t repeats;
    float zero = 0;

    __host__ __device__ float operator()(individual one) const {
        float sum = 0;
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
            for (float& gene : one.genes) {
                gene += zero * sum;
            }
            sum = 0;
            for (int i = 0; i < dimensions; ++i) {
                sum += problem::term(one.genes, i);
            }
        }
        return sum;
    }
};

std::vector<individual> random_population(std::size_t size, float limit, std::mt19937& random) {
    std::vector<individual> population(size);
    for (individual& one : population) {
        std::ranges::generate(one.genes, [&] { return std::uniform_real_distribution(-limit, limit)(random); });
    }
    return population;
}

/// Differential evolution: each parent meets a child that has some genes from three others, and the fitter stays.
template <class problem>
void evolve(scheduler& pool, fitness<problem> kernel) {
    std::mt19937 random(1);
    std::vector<individual> parents = random_population(400, problem::limit, random);
    std::vector<float> costs = offload<float>(pool, parents, kernel).get();
    const float first = std::ranges::min(costs);
    int generation = 0;
    for (; generation < 5000 && std::ranges::min(costs) > 1e-4F; ++generation) {
        std::vector<individual> children = parents;
        for (individual& child : children) {
            const auto any = [&] { return parents[random() % parents.size()]; };
            const std::array donors{any(), any(), any()};
            const unsigned start = random() % dimensions;
            for (unsigned run = 0; run == 0 || (run < dimensions && random() % 10 < 9); ++run) {
                const unsigned i = (start + run) % dimensions;
                child.genes[i] = donors[0].genes[i] + 0.5F * (donors[1].genes[i] - donors[2].genes[i]);
            }
        }
        const std::vector<float> found = offload<float>(pool, children, kernel).get();
        for (std::size_t i = 0; i < parents.size(); ++i) {
            if (found[i] <= costs[i]) {
                parents[i] = children[i];
                costs[i] = found[i];
            }
        }
    }
    const float best = kernel(parents[std::ranges::min_element(costs) - costs.begin()]);
    bench::require(best < 1e-3F, "convergence");
    bench::report({{"problem", problem::name}, {"generations", generation}, {"first", first}, {"best", best}});
}

template <class problem>
void measure_rates(scheduler& pool, fitness<problem> kernel, std::size_t size) {
    std::mt19937 random(2);
    const std::vector<individual> population = random_population(size, problem::limit, random);
    std::vector<float> expected(size);
    const auto report = [&](const char* on, std::size_t granularity, double seconds) {
        bench::report({{"problem", problem::name},
                       {"individuals", size},
                       {"on", on},
                       {"items_per_block", granularity},
                       {"per_second", static_cast<double>(size) / seconds}});
    };
    for (const bool all_cores : {false, true}) {
        const auto on_cpu = [&] {
#pragma omp parallel for if (all_cores)
            for (std::size_t i = 0; i < size; ++i) {
                expected[i] = kernel(population[i]);
            }
        };
        report(all_cores ? "all cores" : "1 core", 0, bench::median(3, [&] { return bench::time(on_cpu); }));
    }
    for (const std::size_t gpus : {1, 2}) {
        for (const std::size_t granularity : {1, 2, 4, 8, 32, 128, 512, 4096}) {
            std::vector<float> found;
            const auto on_gpu = [&] { found = offload<float>(pool, population, kernel, {gpus, granularity}).get(); };
            const double seconds = bench::median(15, [&] { return bench::time(on_gpu); });
            const auto close = [](float a, float b) { return std::abs(a - b) <= 1e-4F * (1 + b); };
            bench::require(std::ranges::equal(found, expected, close), "the fitness");
            report(gpus == 1 ? "1 worker" : "2 workers", granularity, seconds);
        }
    }
}

template <class problem>
void study(scheduler& pool, std::size_t repeats) {
    evolve(pool, fitness<problem>{repeats});
    for (const std::size_t size : {400, 2000, 4000}) {
        measure_rates(pool, fitness<problem>{repeats}, size);
    }
}

}  // namespace

int main(int count, char** words) try {
    const std::size_t repeats = bench::argument(count, words, 1, 1000);
    cuda_device first(0);
    cuda_device second(1 % count_gpus());
    scheduler pool({&first, &second});
    study<rastrigin>(pool, repeats);
    study<rosenbrock>(pool, repeats);
} catch (const std::exception& failure) {
    return bench::give_up(failure);
}
