// Decides what runs next. It has no threads and no clock: the scheduler drives it under a lock.
//
//     submitted ─▶ waits for earlier tasks ─▶ buffered ─▶ has a slot, waits for its regions
//               ─▶ download ─▶ kernel ─▶ readback ─▶ finished ─▶ called back
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "scheduler/balance.hpp"
#include "scheduler/dependencies.hpp"
#include "scheduler/device.hpp"
#include "scheduler/options.hpp"
#include "scheduler/region_cache.hpp"
#include "scheduler/task_buffer.hpp"

namespace swsearch::scheduling {

class dispatcher {
public:
    explicit dispatcher(const schedule_options& options)
        : options_(options), shared_(options.order, options.max_tasks), cache_(options.cache != caching::off) {}

    void add_device(const device_traits& traits);
    /// Its tasks go to the others, each when its running command has been reported.
    void drop_device(std::size_t device, clock::time_point now);
    [[nodiscard]] bool has_failed(std::size_t device) const { return devices_[device].failed; }

    /// Whether the buffer is below its caps. The task that reaches a cap may pass it.
    [[nodiscard]] bool has_room() const;
    void submit(task work, clock::time_point now);
    void pause(bool is_paused) { paused_ = is_paused; }
    /// No more tasks will come, until reopen().
    void close() { closed_ = released_ = true; }
    void reopen() { closed_ = released_ = false; }
    [[nodiscard]] bool is_closed() const { return closed_; }
    [[nodiscard]] bool is_empty() const { return tasks_.empty(); }

    /// A command for a free engine, if one is ready. Throws what region_cache::admit does.
    [[nodiscard]] std::optional<command> start(clock::time_point now);
    void finish(const command& done, bool succeeded, clock::time_point now);

    /// The task whose callback is due, if any. It stays due until it is retired.
    [[nodiscard]] std::optional<std::uint64_t> due() const;
    [[nodiscard]] const task& operator[](std::uint64_t id) const { return tasks_.at(id); }
    [[nodiscard]] task retire(std::uint64_t id);

    /// Gives up all tasks. No command or callback may be running.
    [[nodiscard]] std::map<std::uint64_t, task> abandon(clock::time_point now);

private:
    struct seat {
        std::uint64_t id;
        std::size_t slot;
    };

    struct device_state {
        device_traits traits;
        task_buffer own;  ///< the tasks that are to run here and nowhere else
        per_stage<std::size_t> free_engines = traits.engines;
        std::vector<std::size_t> free_slots{};
        /// For each stage, the tasks that wait for it. Only one waits to download, and it is not yet admitted.
        per_stage<std::deque<seat>> ready{};
        /// The sizes of the seated tasks whose kernels have not ended, by their ids.
        std::map<std::uint64_t, std::uint64_t> to_compute{};
        bool failed = false;

        [[nodiscard]] bool has_ample_work() const;
    };

    void enqueue(std::uint64_t id);
    [[nodiscard]] std::optional<std::uint64_t> choose(std::size_t device, clock::time_point now) const;
    [[nodiscard]] bool suits(std::size_t device, std::uint64_t id, std::uint64_t waiting, clock::time_point now) const;
    void seat_task(std::size_t device, std::uint64_t id, clock::time_point now);
    void take_task(std::size_t device, clock::time_point now);
    [[nodiscard]] std::optional<command> start_on(std::size_t device, clock::time_point now);
    void vacate(std::size_t device, seat place, clock::time_point now);
    void take_back_ready(std::size_t device, clock::time_point now);

    schedule_options options_;
    std::map<std::uint64_t, task> tasks_;  ///< from submission to retirement
    dependencies dependencies_;
    task_buffer shared_;
    std::set<std::uint64_t> urgent_;
    std::set<std::uint64_t> host_tasks_;  ///< that wait for their regions
    std::set<std::uint64_t> finished_;
    std::vector<device_state> devices_;
    region_cache cache_;
    balance balance_;
    std::size_t next_device_ = 0;
    std::uint64_t submitted_ = 0;
    std::size_t seated_ = 0;
    std::size_t held_bytes_ = 0;  ///< by the tasks that are not seated
    clock::time_point opened_;
    bool released_ = false;
    bool closed_ = false;
    bool paused_ = false;
};

}  // namespace swsearch::scheduling
