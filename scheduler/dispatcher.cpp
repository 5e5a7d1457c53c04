#include "scheduler/dispatcher.hpp"

#include <numeric>
#include <utility>

namespace swsearch::scheduling {
namespace {

/// Devices pause while this many callbacks are due, since each may hold a large result.
constexpr std::size_t callback_backlog = 8;
/// How many of the oldest tasks a device looks through for one whose regions it holds.
constexpr std::size_t placement_window = 64;
/// While more tasks may come, a slow device may risk a delay of this share of the time so far. Otherwise one that
/// once seemed slow would never be tried again.
constexpr double risked_share = 0.02;

}  // namespace

void dispatcher::add_device(const device_traits& traits) {
    devices_.push_back({.traits = traits, .own = {options_.order, options_.max_tasks}});
    std::vector<std::size_t>& slots = devices_.back().free_slots;
    slots.resize(traits.slots);
    std::iota(slots.rbegin(), slots.rend(), std::size_t{0});
    cache_.add_device(traits);
    balance_.add_device(traits);
    // Tasks for this device may have come before it.
    for (const std::uint64_t id : shared_.oldest(SIZE_MAX)) {
        if (tasks_.at(id).device == devices_.size() - 1) {
            shared_.take(id);
            enqueue(id);
        }
    }
}

void dispatcher::drop_device(std::size_t device, clock::time_point now) {
    device_state& state = devices_[device];
    state.failed = true;
    cache_.drop_device(device);
    balance_.drop_device(device);
    take_back_ready(device, now);
    for (const std::uint64_t id : state.own.oldest(SIZE_MAX)) {
        state.own.take(id);
        enqueue(id);
    }
}

void dispatcher::take_back_ready(std::size_t device, clock::time_point now) {
    for (const stage step : {stage::download, stage::kernel, stage::readback}) {
        for (const seat place : std::exchange(devices_[device].ready[step], {})) {
            if (step != stage::download) {
                cache_.revoke(place.id, false);
            }
            vacate(device, place, now);
            enqueue(place.id);
        }
    }
}

bool dispatcher::has_room() const {
    return tasks_.size() - seated_ < options_.max_tasks && held_bytes_ < options_.max_bytes;
}

void dispatcher::submit(task work, clock::time_point now) {
    if (!released_ && tasks_.empty()) {
        opened_ = now;
    }
    const std::uint64_t id = submitted_++;
    held_bytes_ += work.bytes;
    if (dependencies_.add(id, tasks_.emplace(id, std::move(work)).first->second.regions)) {
        enqueue(id);
    }
    released_ = released_ || tasks_.size() >= options_.wait_tasks || !has_room();
}

void dispatcher::enqueue(std::uint64_t id) {
    const task& work = tasks_.at(id);
    if (work.is_host_task()) {
        host_tasks_.insert(id);
        return;
    }
    if (work.is_urgent && !work.device) {
        urgent_.insert(id);
        return;
    }
    const auto home = work.device || options_.cache != caching::placed ? work.device : cache_.keeper(work);
    (home && *home < devices_.size() && !devices_[*home].failed ? devices_[*home].own : shared_).add(id, work.size);
}

/// The shared task that the device should take, if any.
std::optional<std::uint64_t> dispatcher::choose(std::size_t device, clock::time_point now) const {
    std::uint64_t best = shared_.next();
    if (options_.cache == caching::placed && devices_.size() > 1 && cache_.holds_anything(device) &&
        !shared_.is_overdue()) {
        std::size_t most = cache_.cached_bytes(tasks_.at(best), device);
        for (const std::uint64_t id : shared_.oldest(placement_window)) {
            if (const std::size_t cached = cache_.cached_bytes(tasks_.at(id), device); cached > most) {
                most = cached;
                best = id;
            }
        }
    }
    for (const std::uint64_t id : {best, shared_.smallest()}) {
        if (suits(device, id, shared_.total_size(), now)) {
            return id;
        }
    }
    return std::nullopt;
}

/// Whether the device would end the task no later than the others end all that waits.
bool dispatcher::suits(std::size_t device, std::uint64_t id, std::uint64_t waiting, clock::time_point now) const {
    const double risk = closed_ ? 0 : risked_share * seconds(now - opened_);
    return balance_.delay(device, tasks_.at(id).size, waiting, now) <= risk;
}

bool dispatcher::device_state::has_ample_work() const {
    // With fewer, the device would idle whenever some are busy on the host.
    constexpr std::size_t ample_tasks = 4;
    const auto add_size = [](std::uint64_t sum, const auto& entry) { return sum + entry.second; };
    return to_compute.size() >= ample_tasks &&
           std::accumulate(to_compute.begin(), to_compute.end(), std::uint64_t{0}, add_size) >= traits.ample_size;
}

void dispatcher::seat_task(std::size_t device, std::uint64_t id, clock::time_point now) {
    device_state& state = devices_[device];
    state.ready.download.push_back({.id = id, .slot = state.free_slots.back()});
    state.free_slots.pop_back();
    state.to_compute[id] = tasks_.at(id).size;
    ++seated_;
    held_bytes_ -= tasks_.at(id).bytes;
    balance_.begin(device, tasks_.at(id).size, now);
}

void dispatcher::take_task(std::size_t device, clock::time_point now) {
    device_state& state = devices_[device];
    if (!urgent_.empty() && !state.free_slots.empty()) {
        const auto add_size = [this](std::uint64_t sum, std::uint64_t id) { return sum + tasks_.at(id).size; };
        if (suits(device, *urgent_.begin(), std::accumulate(urgent_.begin(), urgent_.end(), std::uint64_t{0}, add_size),
                  now)) {
            seat_task(device, urgent_.extract(urgent_.begin()).value(), now);
            return;
        }
    }
    // Callbacks in order may be waiting for the very task that would begin.
    if (!released_ || paused_ || state.free_slots.empty() || (finished_.size() >= callback_backlog && due())) {
        return;
    }
    if (state.has_ample_work()) {
        return;
    }
    std::optional<std::uint64_t> id = shared_.size() > 0 ? choose(device, now) : std::nullopt;
    const bool own = state.own.size() > 0 && (!id || state.own.next() < *id);
    if (own) {
        id = state.own.next();
    }
    if (id) {
        (own ? state.own : shared_).take(*id);
        seat_task(device, *id, now);
    }
}

void dispatcher::vacate(std::size_t device, seat place, clock::time_point now) {
    devices_[device].free_slots.push_back(place.slot);
    devices_[device].to_compute.erase(place.id);
    --seated_;
    held_bytes_ += tasks_.at(place.id).bytes;
    balance_.end(device, tasks_.at(place.id).size, now);
}

std::optional<command> dispatcher::start_on(std::size_t device, clock::time_point now) {
    device_state& state = devices_[device];
    for (const stage step : {stage::kernel, stage::readback, stage::download}) {
        std::deque<seat>& ready = state.ready[step];
        if (state.failed || state.free_engines[step] == 0) {
            continue;
        }
        if (step == stage::download && ready.empty()) {
            take_task(device, now);
        }
        if (ready.empty()) {
            continue;
        }
        const auto [id, slot] = ready.front();
        if (step == stage::download && !cache_.admit(id, tasks_.at(id), device)) {
            continue;
        }
        ready.pop_front();
        --state.free_engines[step];
        const region_cache::admission& plan = cache_.plan(id);
        return command{.work = plan.work,
                       .id = id,
                       .step = step,
                       .where = {.device = device, .slot = slot},
                       .buffers = plan.buffers,
                       .transfers = step == stage::readback ? plan.readbacks : plan.downloads};
    }
    return std::nullopt;
}

std::optional<command> dispatcher::start(clock::time_point now) {
    for (auto next = host_tasks_.begin(); next != host_tasks_.end();) {
        const bool admitted = cache_.admit(*next, tasks_.at(*next), region_cache::host);
        if (admitted) {
            finished_.insert(*next);
        }
        next = admitted ? host_tasks_.erase(next) : std::next(next);
    }
    // The devices take turns.
    for (std::size_t turn = 0; turn < devices_.size(); ++turn) {
        const std::size_t device = std::exchange(next_device_, (next_device_ + 1) % devices_.size());
        if (auto next = start_on(device, now)) {
            return next;
        }
    }
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        if (std::vector<transfer> transfers = cache_.start_flush(device); !transfers.empty()) {
            return command{.where = {.device = device, .slot = devices_[device].traits.slots},
                           .transfers = std::move(transfers)};
        }
    }
    return std::nullopt;
}

void dispatcher::finish(const command& done, bool succeeded, clock::time_point now) {
    const std::size_t device = done.where.device;
    device_state& state = devices_[device];
    succeeded = succeeded && !state.failed;
    if (done.work == nullptr) {
        cache_.finish_flush(device, succeeded);
        return;
    }
    ++state.free_engines[done.step];
    const seat place{.id = done.id, .slot = done.where.slot};
    if (!succeeded) {
        cache_.revoke(done.id, done.step == stage::readback);
        vacate(device, place, now);
        enqueue(done.id);
    } else if (done.step == stage::download) {
        cache_.downloaded(done.id);
        state.ready.kernel.push_back(place);
    } else if (done.step == stage::kernel) {
        state.ready.readback.push_back(place);
        state.to_compute.erase(place.id);
    } else {
        cache_.release(done.id);
        vacate(device, place, now);
        finished_.insert(done.id);
    }
}

std::optional<std::uint64_t> dispatcher::due() const {
    if (finished_.empty() || (options_.callbacks_in_order && *finished_.begin() != tasks_.begin()->first)) {
        return std::nullopt;
    }
    return *finished_.begin();
}

task dispatcher::retire(std::uint64_t id) {
    if (tasks_.at(id).is_host_task()) {
        cache_.release(id);
    }
    task work = std::move(tasks_.extract(id).mapped());
    finished_.erase(id);
    held_bytes_ -= work.bytes;
    for (const std::uint64_t follower : dependencies_.remove(id, work.regions)) {
        enqueue(follower);
    }
    return work;
}

std::map<std::uint64_t, task> dispatcher::abandon(clock::time_point now) {
    const task_buffer empty(options_.order, options_.max_tasks);
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        take_back_ready(device, now);
        (void)cache_.start_flush(device);
        cache_.finish_flush(device, false);
    }
    for (device_state& state : devices_) {
        state.own = empty;
    }
    for (const std::uint64_t id : std::exchange(finished_, {})) {
        if (tasks_.at(id).is_host_task()) {
            cache_.revoke(id, false);
        }
    }
    shared_ = empty;
    urgent_.clear();
    host_tasks_.clear();
    dependencies_ = {};
    held_bytes_ = 0;
    return std::exchange(tasks_, {});
}

}  // namespace swsearch::scheduling
