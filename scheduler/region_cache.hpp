// Knows which device holds which bytes, and plans the transfers. It copies nothing itself.
//
// Each write gives its bytes a new version. A copy is current where its version is the array's, and the host's own
// memory is one more copy. Results reach another device by way of the host: that is a *flush*.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/device.hpp"
#include "scheduler/version_map.hpp"

namespace swsearch::scheduling {

class region_cache {
public:
    /// In place of a device, for host tasks.
    static constexpr std::size_t host = SIZE_MAX;

    /// What a task needs done on its device.
    struct admission {
        std::size_t device;
        const task* work;
        std::vector<std::shared_ptr<buffer>> buffers{};
        std::vector<transfer> downloads{};
        std::vector<transfer> readbacks{};
    };

    /// If it is not enabled, each task has copies of its own, and all results come back.
    explicit region_cache(bool enabled) : enabled_(enabled) {}

    void add_device(const device_traits& traits) { devices_.push_back({.traits = traits}); }
    /// Forgets what a failed device held.
    void drop_device(std::size_t device);

    /// Reserves the task's buffers. Returns false if it must wait for a flush or for other tasks: ask again when a
    /// command has ended. Throws lost_data, and std::runtime_error if the regions exceed the device's budget.
    [[nodiscard]] bool admit(std::uint64_t id, const task& work, std::size_t device);
    [[nodiscard]] const admission& plan(std::uint64_t id) const { return admitted_.at(id); }
    void downloaded(std::uint64_t id);
    /// The task's results become the current version.
    void release(std::uint64_t id);
    /// The task has not finished, and what it may have written is void.
    void revoke(std::uint64_t id, bool began_readback);

    /// The transfers that waiting tasks need from the device. Empty while an earlier flush runs.
    [[nodiscard]] std::vector<transfer> start_flush(std::size_t device);
    void finish_flush(std::size_t device, bool succeeded);

    [[nodiscard]] bool holds_anything(std::size_t device) const { return devices_[device].used > 0; }
    /// The bytes of the task's input that need not be sent to the device.
    [[nodiscard]] std::size_t cached_bytes(const task& work, std::size_t device) const;
    /// The device that kept the results which this task carries on, as a stencil's band does from step to step.
    [[nodiscard]] std::optional<std::size_t> keeper(const task& work) const;

private:
    static constexpr std::uint64_t no_version = UINT64_MAX;

    struct copy {
        std::shared_ptr<buffer> storage;  ///< in use while anything else shares it
        std::size_t device;
        std::uint64_t last_use = 0;
        version_map versions{no_version};
    };

    struct array_state {
        std::weak_ptr<const host_array> array;
        version_map current{};
        version_map on_host{};
        std::list<copy> copies{};
    };

    struct device_state {
        device_traits traits;
        std::size_t used = 0;
        std::multimap<std::uint64_t, region> arriving{};  ///< by task, until its download ends
        std::vector<transfer> to_flush{};
        std::vector<transfer> flushing{};
    };

    [[nodiscard]] array_state& state_of(const region& part);
    [[nodiscard]] bool needs_copy(const access& use, std::size_t device) const;
    [[nodiscard]] bool in_transit(const region& part, std::size_t device) const;
    [[nodiscard]] bool is_being_written(const region& part) const;
    [[nodiscard]] bool gather(const region& part, std::size_t source);
    [[nodiscard]] bool reserve(std::uint64_t id, admission& plan);
    [[nodiscard]] bool make_room(std::size_t device, std::size_t bytes);
    [[nodiscard]] bool evict(array_state& state, const copy& victim);
    void plan_transfers(admission& plan, const access& use, const std::shared_ptr<buffer>& storage);
    void assign_results(const admission& plan, std::uint64_t version, bool on_host);
    void discard(std::uint64_t id);
    template <class predicate>
    void erase_copies(array_state& state, predicate unwanted);
    void forget_dead_arrays();

    bool enabled_;
    std::vector<device_state> devices_;
    std::map<const host_array*, array_state> arrays_;
    std::map<std::uint64_t, admission> admitted_;
    std::uint64_t counter_ = 0;  ///< for versions and for times of use
    std::size_t next_sweep_ = 0;
};

}  // namespace swsearch::scheduling
