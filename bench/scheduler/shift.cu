// Streaming: arrays of uneven size are downloaded, shifted repeatedly and read back, in every order.
//
//     shift [tasks [megabytes of the largest]]
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>

#include "bench/scheduler/measure.hpp"
#include "scheduler/cuda_device.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/timeline.hpp"

namespace {

using namespace swsearch::scheduling;
using word = std::uint32_t;

constexpr std::size_t spread = 128;

/// Rotates each word by one bit, `times` times. The compiler must not know that it is always one.
__global__ void shift(word* words, std::size_t count, unsigned times, unsigned bits) {
    if (const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count) {
        word value = words[index];
        for (unsigned step = 0; step < times; ++step) {
            value = __funnelshift_l(value, value, bits);
        }
        words[index] = value;
    }
}

class experiment {
public:
    experiment(std::size_t tasks, std::size_t largest)
        : parts_(uneven_parts(tasks, largest)), input_(largest), output_(parts_.back().end) {
        std::ranges::generate(input_.values(), std::mt19937(1));
        for (std::size_t slot = 0; slot < gpu_.traits().slots; ++slot) {
            word* memory = nullptr;
            check(cudaMalloc(&memory, largest * sizeof(word)));
            on_gpu_.emplace_back(memory, cudaFree);
        }
    }

    /// Runs all tasks, and returns the seconds.
    double run(unsigned times, const schedule_options& options) {
        scheduler pool({&gpu_}, options);
        return bench::time([&] {
            for (const range part : parts_) {
                pool.submit(make_task(part, times));
            }
            pool.finish();
        });
    }

    /// Each stage of all tasks, back to back on one stream, with nothing else running.
    device_usage run_alone(unsigned times) {
        device_usage alone{.name = gpu_.traits().name, .tasks = parts_.size()};
        for (const stage step : {stage::download, stage::kernel, stage::readback}) {
            const auto call = [&](range part) {
                make_task(part, times)
                    .stages[step]({.where = {}, .stream = gpu_.stream(0, step), .regions = {}, .stop = {}});
            };
            alone.busy_seconds[step] = time_on_gpu([&] { std::ranges::for_each(parts_, call); });
            alone.shortest_seconds[step] = time_on_gpu([&] { call(std::ranges::min(parts_, {}, &range::size)); });
        }
        return alone;
    }

    /// What all the copies take if they run both ways at once, with nothing to wait for.
    double copy_both_ways() {
        return time_on_gpu([&] {
            for (const range part : parts_) {
                const task work = make_task(part, 0);
                work.stages.download(
                    {.where = {0, 0}, .stream = gpu_.stream(0, stage::download), .regions = {}, .stop = {}});
                work.stages.readback(
                    {.where = {0, 1}, .stream = gpu_.stream(1, stage::readback), .regions = {}, .stop = {}});
            }
        });
    }

    /// Compares the output with the CPU's, and spoils it for the next run.
    void verify(unsigned times) {
        std::size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong) schedule(dynamic)
        for (const range part : parts_) {
            for (std::size_t index = 0; index < part.size(); ++index) {
                const word expected = std::rotl(input_.values()[index], static_cast<int>(times % 32));
                wrong += std::exchange(output_.values()[part.begin + index], ~expected) == expected ? 0 : 1;
            }
        }
        bench::require(wrong == 0, "the shifted arrays");
    }

private:
    static std::vector<range> uneven_parts(std::size_t tasks, std::size_t largest) {
        std::vector<std::size_t> sizes(tasks);
        for (std::size_t index = 0; index < tasks; ++index) {
            sizes[index] = (largest / spread + (largest - largest / spread) * index / (tasks - 1)) / 1024 * 1024;
        }
        std::ranges::shuffle(sizes, std::mt19937(2));
        std::vector<range> parts;
        for (std::size_t end = 0; const std::size_t size : sizes) {
            end += size;
            parts.push_back({end - size, end});
        }
        return parts;
    }

    task make_task(range part, unsigned times) {
        const auto words = [this](const context& here) { return on_gpu_[here.where.slot].get(); };
        const std::size_t bytes = part.size() * sizeof(word);
        const auto download = [=, from = input_.values().data()](const context& here) {
            check(cudaMemcpyAsync(words(here), from, bytes, cudaMemcpyHostToDevice, here.stream));
        };
        const auto kernel = [=, count = part.size()](const context& here) {
            shift<<<count / 1024, 1024, 0, here.stream>>>(words(here), count, times, 1);
        };
        const auto readback = [=, to = &output_.values()[part.begin]](const context& here) {
            check(cudaMemcpyAsync(to, words(here), bytes, cudaMemcpyDeviceToHost, here.stream));
        };
        return {.size = part.size(), .stages = {download, kernel, readback}};
    }

    template <class function>
    static double time_on_gpu(function work) {
        return bench::time([&] {
            work();
            check(cudaDeviceSynchronize());
        });
    }

    cuda_device gpu_;
    std::vector<range> parts_;
    pinned<word> input_;
    pinned<word> output_;
    std::vector<std::shared_ptr<word>> on_gpu_;
};

/// How fast the bus is varies from second to second, so the runs and the bound's parts are measured in turn, and the
/// best of each is kept. A run that the kernel bounds needs no repeating.
void compare_orders(experiment& test, unsigned times, std::size_t tasks, int rounds) {
    const device_usage alone = test.run_alone(times);
    double both_ways = INFINITY;
    std::map<std::pair<std::string, std::size_t>, double> best;
    for (int round = 0; round < rounds; ++round) {
        for (const auto& [name, order] : bench::orders) {
            both_ways = std::min(both_ways, test.copy_both_ways());
            for (const std::size_t wait : {std::size_t{0}, tasks}) {
                double& seconds = best.try_emplace({name, wait}, INFINITY).first->second;
                seconds = std::min(seconds, test.run(times, {.order = order, .wait_tasks = wait}));
                if (round == 0) {
                    test.verify(times);
                }
            }
        }
    }
    const auto [download, kernel, readback] = alone.busy_seconds;
    for (const auto& [choice, seconds] : best) {
        bench::report({{"device", alone.name},
                       {"kernel_share", kernel / (download + kernel + readback)},
                       {"alone", {download, kernel, readback}},
                       {"both_ways", both_ways},
                       {"stage_bound", lower_bound({&alone, 1})},
                       {"order", choice.first},
                       {"wait_tasks", choice.second},
                       {"seconds", seconds}});
    }
}

}  // namespace

int main(int count, char** words) try {
    const std::size_t tasks = std::max<std::size_t>(2, bench::argument(count, words, 1, 320));
    experiment test(tasks, (bench::argument(count, words, 2, 48) << 20U) / sizeof(word));
    test.run(1, {});
    // A kernel's time is linear in its repeats.
    const device_usage few = test.run_alone(1000);
    const double per_repeat = (test.run_alone(2000).busy_seconds.kernel - few.busy_seconds.kernel) / 1000;
    const double copies = few.busy_seconds.download + few.busy_seconds.readback;

    for (const double share : {0.1, 0.2, 0.3, 1 / 3.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}) {
        const double wanted = copies * share / (1 - share);
        // An odd number, so that no rotation is a whole turn.
        const unsigned times =
            static_cast<unsigned>(std::max(1.0, 1000 + (wanted - few.busy_seconds.kernel) / per_repeat)) | 1U;
        compare_orders(test, times, tasks, share < 0.45 ? 5 : 1);
        if (share == 0.5) {
            timeline trace;
            test.run(times, {.order = task_order::mountain, .wait_tasks = tasks, .trace = &trace});
            bench::report(nlohmann::json::parse(trace.json()));
        }
    }
} catch (const std::exception& failure) {
    return bench::give_up(failure);
}
