#include "scheduler/jobs.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>
#include <utility>

#include "scheduler/version_map.hpp"

namespace swsearch::scheduling {
namespace {

per_stage<stage_function> stages_of(job_kernel kernel, range blocks) {
    return {.kernel = [kernel = std::move(kernel), blocks](const context& here) { kernel(blocks, here); }};
}

/// What the tasks read before writing it, and write later.
std::vector<region> overwritten_inputs(const std::vector<task>& tasks) {
    constexpr std::uint64_t untouched = 0;
    constexpr std::uint64_t input = 1;
    constexpr std::uint64_t written = 2;
    std::map<const host_array*, version_map> history;
    std::vector<region> found;
    for (const task& work : tasks) {
        for (const access& use : work.regions) {
            version_map& states = history[use.where.array.get()];
            for (const auto [bytes, before] : states.pieces(use.where.bytes)) {
                const bool is_input = before == input || (before == untouched && use.reads);
                if (is_input && use.writes) {
                    found.push_back({use.where.array, bytes});
                }
                states.assign(bytes, is_input && !use.writes ? input : written);
            }
        }
    }
    return found;
}

struct saved_input {
    region where;
    std::vector<std::byte> bytes;
};

std::ptrdiff_t failed_devices(const scheduler& pool) {
    return std::ranges::count(pool.usage(), true, &device_usage::failed);
}

}  // namespace

std::vector<task> tasks_of(const job& work) {
    if (work.blocks_per_task == 0) {
        throw std::invalid_argument("a task needs at least one block");
    }
    std::vector<task> tasks;
    for (range blocks; blocks.end < work.blocks;) {
        blocks = {blocks.end, blocks.end + std::min(work.blocks_per_task, work.blocks - blocks.end)};
        tasks.push_back({.size = blocks.size(),
                         .regions = work.regions(blocks),
                         .stages = stages_of(work.kernel, blocks),
                         .keeps_results = work.keeps_results,
                         .device = work.device ? std::optional(work.device(blocks)) : std::nullopt,
                         .describe = [blocks, name = work.name] {
                             return std::to_string(blocks.begin) + ' ' + std::to_string(blocks.end) + ' ' + name;
                         }});
    }
    return tasks;
}

per_stage<stage_function> job_stages(std::string_view description,
                                     const std::function<job_kernel(std::string_view)>& kernel_of) {
    std::istringstream words{std::string(description)};
    range blocks;
    std::string name;
    std::getline((words >> blocks.begin >> blocks.end).ignore(), name, '\0');
    return stages_of(kernel_of(name), blocks);
}

void run_jobs(scheduler& pool, std::span<const job> jobs) {
    std::vector<task> tasks;
    for (const job& work : jobs) {
        std::ranges::move(tasks_of(work), std::back_inserter(tasks));
    }
    std::vector<saved_input> saved;
    if (pool.usage().size() > 1) {
        for (const region& input : overwritten_inputs(tasks)) {
            pool.submit({.regions = {reads(input)}, .callback = [&saved, input] {
                             saved.push_back({input, {input.on_host().begin(), input.on_host().end()}});
                         }});
        }
        pool.finish();
    }
    while (true) {
        const std::ptrdiff_t failed_before = failed_devices(pool);
        for (const task& work : tasks) {
            pool.submit(work);
        }
        try {
            pool.finish();
            return;
        } catch (const lost_data&) {
            // Then it was kept by earlier jobs, which cannot be run again from here.
            if (failed_devices(pool) == failed_before) {
                throw;
            }
        }
        for (const saved_input& input : saved) {
            pool.submit({.regions = {writes(input.where)},
                         .callback = [&input] { std::ranges::copy(input.bytes, input.where.on_host().begin()); }});
        }
        pool.finish();
    }
}

}  // namespace swsearch::scheduling
