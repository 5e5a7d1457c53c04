#include "scheduler/dispatcher.hpp"

#include <numeric>
#include <utility>

namespace swsearch::scheduling {
namespace {

/// Devices pause while this many callbacks are due, since each may hold a large result.
constexpr std::size_t callback_backlog = 8;

std::size_t index(stage step) {
    return static_cast<std::size_t>(step);
}

}  // namespace

void dispatcher::add_device(const device_traits& traits) {
    device_state& added = devices_.emplace_back();
    added.free_engines = traits.engines;
    added.free_slots.resize(traits.slots);
    std::iota(added.free_slots.rbegin(), added.free_slots.rend(), std::size_t{0});
}

bool dispatcher::has_room() const {
    return buffer_.size() + finished_.size() < options_.max_tasks && held_bytes_ < options_.max_bytes;
}

void dispatcher::submit(task work) {
    buffer_.add(submitted_, work.size);
    held_bytes_ += work.bytes;
    tasks_.emplace(submitted_, std::move(work));
    released_ = released_ || buffer_.size() >= options_.wait_tasks || !has_room();
    ++submitted_;
}

void dispatcher::close() {
    closed_ = released_ = true;
}

bool dispatcher::may_begin_task() const {
    // Callbacks in order may be waiting for the very task that would begin.
    return released_ && buffer_.size() > 0 && (options_.callbacks_in_order || finished_.size() < callback_backlog);
}

std::optional<command> dispatcher::start(std::size_t device) {
    device_state& state = devices_[device];
    for (const stage step : {stage::kernel, stage::readback}) {
        auto& ready = state.ready[index(step)];
        if (!ready.empty() && state.free_engines[index(step)] > 0) {
            --state.free_engines[index(step)];
            const command next = ready.front();
            ready.pop_front();
            return next;
        }
    }
    if (state.free_slots.empty() || state.free_engines[index(stage::download)] == 0 || !may_begin_task()) {
        return std::nullopt;
    }
    --state.free_engines[index(stage::download)];
    const std::size_t slot = state.free_slots.back();
    state.free_slots.pop_back();
    const std::uint64_t id = buffer_.take();
    const task& work = tasks_.at(id);
    held_bytes_ -= work.bytes;
    return command{.work = &work, .id = id, .step = stage::download, .where = {.device = device, .slot = slot}};
}

void dispatcher::finish(const command& done) {
    device_state& state = devices_[done.where.device];
    ++state.free_engines[index(done.step)];
    if (done.step == stage::readback) {
        state.free_slots.push_back(done.where.slot);
        held_bytes_ += done.work->bytes;
        finished_.insert(done.id);
    } else {
        command next = done;
        next.step = all_stages[index(done.step) + 1];
        state.ready[index(next.step)].push_back(next);
    }
}

std::optional<std::pair<std::uint64_t, task>> dispatcher::retire() {
    if (finished_.empty() || (options_.callbacks_in_order && *finished_.begin() != tasks_.begin()->first)) {
        return std::nullopt;
    }
    auto node = tasks_.extract(finished_.extract(finished_.begin()).value());
    held_bytes_ -= node.mapped().bytes;
    return std::pair{node.key(), std::move(node.mapped())};
}

}  // namespace swsearch::scheduling
