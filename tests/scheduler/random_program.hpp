// Jobs that read and write random ranges of a few arrays, and what a plain loop makes of them.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "scheduler/jobs.hpp"

namespace swsearch::scheduling {

/// Its regions are one to read and one to write or, if `name` says so, to update.
inline job_kernel mixer(std::string_view name) {
    return [keeps_old = name == "update"](range blocks, const context& here) {
        auto hash = static_cast<unsigned>(blocks.begin);
        for (const std::byte next : here.regions[0]) {
            hash = hash * 31 + static_cast<unsigned>(next);
        }
        for (std::byte& next : here.regions[1]) {
            hash = hash * 17 + 1 + (keeps_old ? static_cast<unsigned>(next) : 0);
            next = static_cast<std::byte>(hash >> 7U);
        }
    };
}

class random_program {
public:
    static constexpr std::size_t array_bytes = 96;
    using memory = std::array<std::array<std::byte, array_bytes>, 3>;

    explicit random_program(unsigned seed) : random_(seed) {
        for (auto& bytes : actual_) {
            std::ranges::generate(bytes, [this] { return static_cast<std::byte>(random_()); });
            arrays_.emplace_back(std::span(bytes));
        }
        for (int count = 0; count < 12; ++count) {
            jobs_.push_back(random_job());
        }
        const memory start = actual_;
        for (const job& work : jobs_) {
            for (const task& part : tasks_of(work)) {
                const std::array regions{part.regions[0].where.on_host(), part.regions[1].where.on_host()};
                part.stages.kernel({.where = {}, .stream = nullptr, .regions = regions, .stop = {}});
            }
        }
        expected_ = std::exchange(actual_, start);
    }

    /// Returns whether the result is right.
    bool run(scheduler& pool) {
        std::vector<job> jobs = jobs_;
        // Kept results come back when something writes them without keeping them.
        for (const array<std::byte>& each : arrays_) {
            jobs.push_back(
                {.blocks = 3,
                 .regions =
                     [each](range part) { return std::vector{updates(each.part({part.begin * 32, part.end * 32}))}; },
                 .kernel = [](range, const context&) {},
                 .name = "idle"});
        }
        run_jobs(pool, jobs);
        return actual_ == expected_;
    }

private:
    job random_job() {
        const std::size_t from = random_() % 3;
        const std::size_t to = (from + 1 + random_() % 2) % 3;
        const std::size_t halo = random_() % 6;
        const std::size_t offset = random_() % 20;
        const std::string name = random_() % 3 == 0 ? "update" : "write";
        const auto regions = [=, this](range part) {
            const region output = arrays_[to].part({part.begin + offset, part.end + offset});
            return std::vector{reads(arrays_[from].part({part.begin, part.end + 2 * halo})),
                               name == "update" ? updates(output) : writes(output)};
        };
        return {.blocks = 1 + random_() % 76,
                .blocks_per_task = 3 + random_() % 14,
                .regions = regions,
                .kernel = mixer(name),
                .keeps_results = random_() % 3 != 0,
                .name = name};
    }

    std::mt19937 random_;
    memory actual_{};
    memory expected_{};
    std::vector<array<std::byte>> arrays_;
    std::vector<job> jobs_;
};

}  // namespace swsearch::scheduling
