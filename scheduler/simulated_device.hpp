#pragma once

#include <cmath>
#include <functional>
#include <utility>

#include "scheduler/errors.hpp"
#include "scheduler/local_device.hpp"

namespace swsearch::scheduling {

struct device_model {
    /// What a stage takes, apart from the transfers of regions.
    std::function<double(const task&, stage)> seconds = [](const task&, stage) { return 0; };
    double bytes_per_second = INFINITY;  ///< to and from the host
    double fails_at = INFINITY;          ///< on the clock; every command that ends later fails
};

/// Runs stages on the host, in memory of its own, and takes the model's time on a virtual clock.
class simulated_device final : public local_device {
public:
    simulated_device(virtual_clock& time, device_traits traits, device_model model)
        : local_device(std::move(traits)), time_(time), model_(std::move(model)) {}

    void start(const command& order, completion done) override {
        double taken = order.work == nullptr ? 0 : model_.seconds(*order.work, order.step);
        for (const auto& [what, from, to] : order.transfers) {
            taken += from && to ? 0 : static_cast<double>(what.bytes.size()) / model_.bytes_per_second;
        }
        time_.after(from_seconds(taken), [this, &order, done = std::move(done)] { done(finish(order)); });
    }

private:
    /// A command that fails has its effects first, as a real one may.
    outcome finish(const command& order) {
        try {
            perform(order);
            if (seconds(time_.now().time_since_epoch()) > model_.fails_at) {
                throw device_failure("a simulated failure");
            }
            return {};
        } catch (...) {
            return {.error = std::current_exception()};
        }
    }

    virtual_clock& time_;
    device_model model_;
};

}  // namespace swsearch::scheduling
