// What the scheduler asks of a GPU, the CPU, another host or a simulation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/clock.hpp"
#include "scheduler/task.hpp"

namespace swsearch::scheduling {

struct device_traits {
    std::string name;
    std::size_t slots = 1;                    ///< tasks that the device holds at once
    per_stage<std::size_t> engines{1, 1, 1};  ///< how many of them may be in each stage at once
    std::size_t memory = SIZE_MAX;            ///< the budget for copies of regions, in bytes
    bool kernels_see_host = false;            ///< whether kernels can use an array's own memory
    bool stages_see_host = true;              ///< whether the stages' host code can
    double speed = 0;                         ///< a guess at the size done in a second, until that has been measured
    /// A few tasks of this size together keep it busy. More would only make each of them end later.
    std::uint64_t ample_size = UINT64_MAX;

    [[nodiscard]] bool needs_copy(const access& use) const {
        return !(use.on_host ? stages_see_host : kernels_see_host);
    }
};

/// A device's copy of a part of an array.
struct buffer {
    range covers;
    std::shared_ptr<std::byte> memory{};  ///< set by the device, in the first download that names the buffer

    [[nodiscard]] std::byte* address_of(range part) const { return memory.get() + (part.begin - covers.begin); }
};

/// A copy within a device, or between it and the host, for which a null buffer stands.
struct transfer {
    region what;
    std::shared_ptr<buffer> from;
    std::shared_ptr<buffer> to;
};

/// One stage of a task. A download makes its transfers before the stage's function, and a readback after it.
/// A command without a task only brings results to the host, in the spare slot that follows the last.
struct command {
    const task* work = nullptr;
    std::uint64_t id = 0;  ///< tasks count from 0 in the order of submission
    stage step = stage::readback;
    placement where{};
    std::vector<std::shared_ptr<buffer>> buffers{};  ///< for each region of the task; null if it needs no copy
    std::vector<transfer> transfers{};
    std::stop_token stop{};
};

struct outcome {
    std::exception_ptr error{};
    /// By the device's own timer, if it has one.
    std::optional<clock::duration> time{};
};

class device {
public:
    using completion = std::function<void(outcome)>;

    explicit device(device_traits traits) : traits_(std::move(traits)) {}
    device(const device&) = delete;
    device& operator=(const device&) = delete;
    virtual ~device() = default;

    [[nodiscard]] const device_traits& traits() const { return traits_; }

    /// Returns at once, and calls `done` later, until when `order` stays valid. A slot gets one command at a time.
    virtual void start(const command& order, completion done) = 0;

private:
    device_traits traits_;
};

}  // namespace swsearch::scheduling
