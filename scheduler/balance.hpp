#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scheduler/clock.hpp"
#include "scheduler/device.hpp"

namespace swsearch::scheduling {

/// Learns how fast the devices are, so that they finish together.
class balance {
public:
    void add_device(const device_traits& traits) { devices_.push_back({.guess = traits.speed, .slots = traits.slots}); }
    void drop_device(std::size_t device) { devices_[device].failed = true; }

    void begin(std::size_t device, std::uint64_t size, clock::time_point now);
    void end(std::size_t device, std::uint64_t size, clock::time_point now);

    /// By how many seconds the work would end later if the device took a task than if it left it to the others.
    /// `waiting` is the size of all tasks that no device has, this one included. It is never positive for all devices.
    [[nodiscard]] double delay(std::size_t device, std::uint64_t size, std::uint64_t waiting,
                               clock::time_point now) const;

private:
    struct device_state {
        double guess;
        std::size_t slots;
        bool failed = false;
        std::size_t tasks_held = 0;
        std::size_t tasks_done = 0;
        std::uint64_t size_held = 0;
        double size_done = 0;
        double seconds_held = 0;  ///< with any task, up to `since`
        clock::time_point since{};

        /// Zero if it is not known.
        [[nodiscard]] double speed() const;
    };

    std::vector<device_state> devices_;
};

}  // namespace swsearch::scheduling
