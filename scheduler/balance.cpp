#include "scheduler/balance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace swsearch::scheduling {

/// The first tasks to end have shared the device with others that have not, so they make it seem slow.
double balance::device_state::speed() const {
    const bool measured = seconds_held > 0 && size_done > 0 && (guess == 0 || tasks_done >= slots);
    return measured ? size_done / seconds_held : guess;
}

void balance::begin(std::size_t device, std::uint64_t size, clock::time_point now) {
    device_state& state = devices_[device];
    if (state.tasks_held++ == 0) {
        state.since = now;
    }
    state.size_held += size;
}

void balance::end(std::size_t device, std::uint64_t size, clock::time_point now) {
    device_state& state = devices_[device];
    --state.tasks_held;
    ++state.tasks_done;
    state.size_held -= size;
    state.size_done += static_cast<double>(size);
    state.seconds_held += seconds(now - std::exchange(state.since, now));
}

double balance::delay(std::size_t device, std::uint64_t size, std::uint64_t waiting, clock::time_point now) const {
    const device_state& own = devices_[device];
    double speed = own.speed();
    // Without a figure, a device is no faster than if all that it holds ended now.
    if (speed == 0 && own.size_held > 0 && now > own.since) {
        speed = static_cast<double>(own.size_held) / seconds(now - own.since);
    }
    double others_speed = 0;
    auto others_size = static_cast<double>(waiting);
    double soonest = INFINITY;
    for (const device_state& other : devices_) {
        if (&other != &own && !other.failed && other.speed() > 0) {
            others_speed += other.speed();
            others_size += static_cast<double>(other.size_held);
            soonest = std::min(soonest, static_cast<double>(other.size_held + size) / other.speed());
        }
    }
    if (speed == 0 || others_speed == 0) {
        return 0;
    }
    return static_cast<double>(own.size_held + size) / speed - std::max(others_size / others_speed, soonest);
}

}  // namespace swsearch::scheduling
