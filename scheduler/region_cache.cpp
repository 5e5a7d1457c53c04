#include "scheduler/region_cache.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "scheduler/errors.hpp"

namespace swsearch::scheduling {
namespace {

std::size_t total(const std::vector<range>& parts) {
    std::size_t sum = 0;
    for (const range part : parts) {
        sum += part.size();
    }
    return sum;
}

bool touches(const std::vector<transfer>& transfers, const region& part) {
    return std::ranges::any_of(transfers, [&](const transfer& moved) { return moved.what.overlaps(part); });
}

}  // namespace

region_cache::array_state& region_cache::state_of(const region& part) {
    // The weak pointer keeps a new array from getting the address of a dead one.
    array_state& state = arrays_[part.array.get()];
    state.array = part.array;
    return state;
}

bool region_cache::needs_copy(const access& use, std::size_t device) const {
    return device != host && devices_[device].traits.needs_copy(use) && use.where.bytes.size() > 0;
}

template <class predicate>
void region_cache::erase_copies(array_state& state, predicate unwanted) {
    state.copies.remove_if([&](const copy& held) {
        const bool goes = unwanted(held);
        devices_[held.device].used -= goes ? held.storage->covers.size() : 0;
        return goes;
    });
}

void region_cache::forget_dead_arrays() {
    for (auto next = arrays_.begin(); next != arrays_.end();) {
        const bool dead = next->second.array.expired();
        erase_copies(next->second, [dead](const copy&) { return dead; });
        next = dead ? arrays_.erase(next) : std::next(next);
    }
    next_sweep_ = arrays_.size() + arrays_.size() / 8;
}

void region_cache::drop_device(std::size_t device) {
    devices_[device].to_flush.clear();
    for (auto& [key, state] : arrays_) {
        erase_copies(state, [device](const copy& held) { return held.device == device; });
    }
}

bool region_cache::admit(std::uint64_t id, const task& work, std::size_t device) {
    if (arrays_.size() > next_sweep_) {
        forget_dead_arrays();
    }
    bool ready = true;
    for (const access& use : work.regions) {
        const std::size_t source = enabled_ && needs_copy(use, device) ? device : host;
        ready = !in_transit(use.where, source) && (!use.reads || gather(use.where, source)) && ready;
    }
    admission plan{.device = device, .work = &work};
    if (!ready || !reserve(id, plan)) {
        return false;
    }
    // Making room may have evicted a copy that gather() counted on, but only one that the host has too.
    for (std::size_t index = 0; index < work.regions.size(); ++index) {
        if (plan.buffers[index]) {
            plan_transfers(plan, work.regions[index], plan.buffers[index]);
        }
    }
    for (const transfer& moved : plan.downloads) {
        devices_[device].arriving.emplace(id, moved.what);
    }
    admitted_.emplace(id, std::move(plan));
    return true;
}

/// Whether some of the region is on its way to the host, or belongs in a buffer that the device is making or filling.
bool region_cache::in_transit(const region& part, std::size_t device) const {
    const auto flushes = [&](const device_state& other) {
        return touches(other.to_flush, part) || touches(other.flushing, part);
    };
    return std::ranges::any_of(devices_, flushes) ||
           (device != host && std::ranges::any_of(devices_[device].arriving,
                                                  [&](const auto& entry) { return entry.second.overlaps(part); }));
}

bool region_cache::is_being_written(const region& part) const {
    return std::ranges::any_of(admitted_, [&](const auto& entry) {
        return std::ranges::any_of(entry.second.work->regions,
                                   [&](const access& use) { return use.writes && use.where.overlaps(part); });
    });
}

/// Whether the host and `source` have all of the region between them. If not, asks for the rest.
bool region_cache::gather(const region& part, std::size_t source) {
    const array_state& state = state_of(part);
    std::vector<range> missing{part.bytes};
    state.current.extract_equal(state.on_host, missing);
    for (const copy& held : state.copies) {
        if (held.device == source) {
            state.current.extract_equal(held.versions, missing);
        }
    }
    const bool complete = missing.empty();
    for (const copy& held : state.copies) {
        for (const range found : state.current.extract_equal(held.versions, missing)) {
            devices_[held.device].to_flush.push_back({.what = {part.array, found}, .from = held.storage, .to = {}});
        }
    }
    if (!missing.empty()) {
        throw lost_data();
    }
    return complete;
}

/// Finds or makes a buffer for each region that needs one.
bool region_cache::reserve(std::uint64_t id, admission& plan) {
    const std::vector<access>& regions = plan.work->regions;
    plan.buffers.resize(regions.size());
    std::size_t needed = 0;
    std::size_t reused = 0;
    std::size_t fresh = 0;
    for (std::size_t index = 0; index < regions.size(); ++index) {
        const region& part = regions[index].where;
        if (!needs_copy(regions[index], plan.device)) {
            continue;
        }
        std::list<copy>& copies = state_of(part).copies;
        const auto held = std::ranges::find_if(copies, [&](const copy& other) {
            return enabled_ && other.device == plan.device && other.storage->covers.contains(part.bytes);
        });
        needed += part.bytes.size();
        if (held == copies.end()) {
            fresh += part.bytes.size();
        } else {
            plan.buffers[index] = held->storage;
            held->last_use = ++counter_;
            reused += held->storage->covers.size();
        }
    }
    if (needed == 0) {
        return true;
    }
    device_state& target = devices_[plan.device];
    if (needed > target.traits.memory) {
        throw std::runtime_error("a task's regions have " + std::to_string(needed) + " bytes, and " +
                                 target.traits.name + " has a budget of " + std::to_string(target.traits.memory));
    }
    // Buffers that are larger than their regions can be too much together.
    if (reused + fresh > target.traits.memory) {
        plan.buffers.assign(regions.size(), nullptr);
        fresh = needed;
    }
    if (!make_room(plan.device, fresh)) {
        return false;
    }
    for (std::size_t index = 0; index < regions.size(); ++index) {
        if (const region& part = regions[index].where;
            !plan.buffers[index] && needs_copy(regions[index], plan.device)) {
            plan.buffers[index] = std::make_shared<buffer>(buffer{.covers = part.bytes});
            state_of(part).copies.push_back(
                {.storage = plan.buffers[index], .device = plan.device, .last_use = ++counter_});
            target.used += part.bytes.size();
            target.arriving.emplace(id, part);
        }
    }
    return true;
}

/// Evicts the least recently used copies.
bool region_cache::make_room(std::size_t device, std::size_t bytes) {
    const auto fits = [&] { return devices_[device].used + bytes <= devices_[device].traits.memory; };
    if (fits()) {
        return true;
    }
    forget_dead_arrays();
    std::map<std::uint64_t, std::pair<array_state*, const copy*>> by_age;
    for (auto& [key, state] : arrays_) {
        for (const copy& held : state.copies) {
            if (held.device == device && held.storage.use_count() == 1) {
                by_age.emplace(held.last_use, std::pair(&state, &held));
            }
        }
    }
    for (const auto& [age, victim] : by_age) {
        if (fits() || !devices_[device].flushing.empty() || !devices_[device].to_flush.empty() ||
            !evict(*victim.first, *victim.second)) {
            break;
        }
    }
    return fits();
}

/// Returns false if the copy has results that must reach the host first.
bool region_cache::evict(array_state& state, const copy& victim) {
    std::vector<range> newer{victim.storage->covers};
    state.current.extract_equal(state.on_host, newer);
    const std::shared_ptr<const host_array> array = state.array.lock();
    const std::vector<range> unsaved = state.current.extract_equal(victim.versions, newer);
    if (unsaved.empty() || !array) {
        erase_copies(state, [&](const copy& held) { return &held == &victim; });
        return true;
    }
    for (const range part : unsaved) {
        // A flush must not land on top of a newer result.
        if (const region what{array, part}; !is_being_written(what) && !in_transit(what, host)) {
            devices_[victim.device].to_flush.push_back({.what = what, .from = victim.storage, .to = {}});
        }
    }
    return false;
}

void region_cache::plan_transfers(admission& plan, const access& use, const std::shared_ptr<buffer>& storage) {
    if (use.writes && !(enabled_ && plan.work->keeps_results)) {
        plan.readbacks.push_back({.what = use.where, .from = storage, .to = {}});
    }
    if (!use.reads) {
        return;
    }
    const array_state& state = state_of(use.where);
    std::vector<range> missing{use.where.bytes};
    state.current.extract_equal(std::ranges::find(state.copies, storage, &copy::storage)->versions, missing);
    for (const copy& held : state.copies) {
        if (enabled_ && held.device == plan.device) {
            for (const range found : state.current.extract_equal(held.versions, missing)) {
                plan.downloads.push_back({.what = {use.where.array, found}, .from = held.storage, .to = storage});
            }
        }
    }
    for (const range part : missing) {
        plan.downloads.push_back({.what = {use.where.array, part}, .from = {}, .to = storage});
    }
}

void region_cache::downloaded(std::uint64_t id) {
    admission& plan = admitted_.at(id);
    devices_[plan.device].arriving.erase(id);
    for (const transfer& moved : std::exchange(plan.downloads, {})) {
        array_state& state = state_of(moved.what);
        std::ranges::find(state.copies, moved.to, &copy::storage)->versions.copy(moved.what.bytes, state.current);
    }
}

/// Gives the version to the task's own copies of what it writes, and to the host's if they were written too.
void region_cache::assign_results(const admission& plan, std::uint64_t version, bool on_host) {
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        const access& use = plan.work->regions[index];
        if (!use.writes) {
            continue;
        }
        array_state& state = state_of(use.where);
        if (version != no_version) {
            state.current.assign(use.where.bytes, version);
        }
        if (on_host || !plan.buffers[index]) {
            state.on_host.assign(use.where.bytes, version);
        }
        if (const auto held = std::ranges::find(state.copies, plan.buffers[index], &copy::storage);
            held != state.copies.end()) {
            held->versions.assign(use.where.bytes, version);
        }
    }
}

void region_cache::release(std::uint64_t id) {
    assign_results(plan(id), ++counter_, !plan(id).readbacks.empty());
    discard(id);
}

void region_cache::revoke(std::uint64_t id, bool began_readback) {
    assign_results(plan(id), no_version, began_readback && !plan(id).readbacks.empty());
    discard(id);
}

void region_cache::discard(std::uint64_t id) {
    const admission plan = std::move(admitted_.extract(id).mapped());
    if (plan.device != host) {
        devices_[plan.device].arriving.erase(id);
    }
    for (std::size_t index = 0; !enabled_ && index < plan.buffers.size(); ++index) {
        erase_copies(state_of(plan.work->regions[index].where),
                     [&](const copy& held) { return held.storage == plan.buffers[index]; });
    }
}

std::vector<transfer> region_cache::start_flush(std::size_t device) {
    device_state& state = devices_[device];
    if (!state.flushing.empty()) {
        return {};
    }
    return state.flushing = std::exchange(state.to_flush, {});
}

void region_cache::finish_flush(std::size_t device, bool succeeded) {
    for (const transfer& moved : std::exchange(devices_[device].flushing, {})) {
        if (array_state& state = state_of(moved.what); succeeded) {
            state.on_host.copy(moved.what.bytes, state.current);
        }
    }
}

std::size_t region_cache::cached_bytes(const task& work, std::size_t device) const {
    std::size_t sum = 0;
    for (const access& use : work.regions) {
        if (const auto found = arrays_.find(use.where.array.get()); use.reads && found != arrays_.end()) {
            std::vector<range> missing{use.where.bytes};
            for (const copy& held : found->second.copies) {
                sum += held.device == device ? total(found->second.current.extract_equal(held.versions, missing)) : 0;
            }
        }
    }
    return sum;
}

/// Kept input that is far larger or smaller than the task's own result is probably shared by many tasks, and holding
/// them all to one device would leave the others idle.
std::optional<std::size_t> region_cache::keeper(const task& work) const {
    std::map<std::size_t, std::size_t> kept;
    std::size_t written = 0;
    for (const access& use : work.regions) {
        written += use.writes ? use.where.bytes.size() : 0;
        if (const auto found = arrays_.find(use.where.array.get()); use.reads && found != arrays_.end()) {
            const array_state& state = found->second;
            std::vector<range> newer{use.where.bytes};
            state.current.extract_equal(state.on_host, newer);
            for (const copy& held : state.copies) {
                kept[held.device] += total(state.current.extract_equal(held.versions, newer));
            }
        }
    }
    const auto most = std::ranges::max_element(kept, {}, [](const auto& entry) { return entry.second; });
    if (most == kept.end() || 2 * most->second <= written || most->second > 2 * written) {
        return std::nullopt;
    }
    return most->first;
}

}  // namespace swsearch::scheduling
