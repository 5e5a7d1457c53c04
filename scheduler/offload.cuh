// Split-phase offload: one call sends an array to the GPUs, and a second collects what a kernel made of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "scheduler/cuda_device.hpp"
#include "scheduler/jobs.hpp"

namespace swsearch::scheduling {

struct offload_options {
    std::size_t gpus = SIZE_MAX;       ///< at most; the scheduler's first devices, which must be GPUs
    std::size_t items_per_block = 32;  ///< the granularity; a block has a thread for each item, up to 256
};

namespace detail {

template <class item, class result, class function>
__global__ void for_each_item(const item* items, result* results, std::size_t count, std::size_t items_per_block,
                              function kernel) {
    const std::size_t first = blockIdx.x * items_per_block;
    for (std::size_t index = first + threadIdx.x; index < count && index - first < items_per_block;
         index += blockDim.x) {
        results[index] = kernel(items[index]);
    }
}

}  // namespace detail

/// Starts `kernel`, an object with a __device__ call operator from an item to a result, on each item. The future gives
/// the results in the items' order, or throws what stopped the scheduler, which must outlive it.
template <class result, class item, class function>
[[nodiscard]] std::future<std::vector<result>> offload(scheduler& pool, std::vector<item> items, function kernel,
                                                       offload_options options = {}) {
    if (options.gpus == 0 || options.items_per_block == 0) {
        throw std::invalid_argument("an offload needs at least one GPU and one item in a block");
    }
    const auto inputs = std::make_shared<const std::vector<item>>(std::move(items));
    const auto outputs = std::make_shared<std::vector<result>>(inputs->size());
    const array<const item> in(*inputs, inputs);
    const array<result> out(*outputs, outputs);

    // One task for each GPU, unless the array is so large that overlapping its copies pays.
    const auto divide_up = [](std::size_t a, std::size_t b) { return a / b + (a % b == 0 ? 0 : 1); };
    constexpr std::size_t task_bytes = std::size_t{64} << 20U;
    const std::size_t gpus = std::min(options.gpus, pool.usage().size());
    const std::size_t per_task = std::clamp<std::size_t>(divide_up(inputs->size(), gpus), 1,
                                                         divide_up(task_bytes, sizeof(item) + sizeof(result)));
    const std::size_t per_block = std::min(options.items_per_block, per_task);
    const job work{.blocks = inputs->size(),
                   .blocks_per_task = per_task,
                   .regions = [&](range part) { return std::vector{reads(in.part(part)), writes(out.part(part))}; },
                   .kernel =
                       [=](range part, const context& here) {
                           const auto blocks = static_cast<unsigned>(divide_up(part.size(), per_block));
                           const auto threads = static_cast<unsigned>(std::min<std::size_t>(per_block, 256));
                           detail::for_each_item<<<blocks, threads, 0, here.stream>>>(
                               here.data<const item>(0), here.data<result>(1), part.size(), per_block, kernel);
                       },
                   .device = [&](range part) { return part.begin / per_task % gpus; }};
    for (task& part : tasks_of(work)) {
        pool.submit(std::move(part));
    }

    // The promise breaks if the scheduler drops the task that holds it.
    auto done = std::make_shared<std::promise<void>>();
    std::future<void> arrival = done->get_future();
    pool.submit({.regions = {reads(out.whole())}, .callback = [done = std::move(done)] { done->set_value(); }});
    return std::async(std::launch::deferred, [&pool, outputs, arrival = std::move(arrival)]() mutable {
        try {
            arrival.get();
        } catch (const std::future_error&) {
            std::rethrow_exception(pool.error() ? pool.error() : std::current_exception());
        }
        return std::move(*outputs);
    });
}

}  // namespace swsearch::scheduling
