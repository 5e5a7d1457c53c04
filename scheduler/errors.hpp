#pragma once

#include <stdexcept>

namespace swsearch::scheduling {

/// Thrown by a device or a stage, it takes the device out of service, and its tasks go to the others.
/// Any other exception from a stage or a callback stops the scheduler.
struct device_failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A task needs what only a failed device held. The unfinished tasks are dropped, and the scheduler stays usable.
struct lost_data : std::runtime_error {
    lost_data() : std::runtime_error("a device failed with results that no other device had") {}
};

struct cancelled : std::runtime_error {
    cancelled() : std::runtime_error("the tasks were cancelled") {}
};

}  // namespace swsearch::scheduling
