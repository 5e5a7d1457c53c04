#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "scheduler/task.hpp"

namespace swsearch::scheduling {

struct device_traits {
    std::string name;
    std::size_t slots = 1;                        ///< tasks that the device holds at once
    std::array<std::size_t, 3> engines{1, 1, 1};  ///< for each stage, how many tasks may be in it at once
};

class device {
public:
    explicit device(device_traits traits) : traits_(std::move(traits)) {}
    device(const device&) = delete;
    device& operator=(const device&) = delete;
    virtual ~device() = default;

    [[nodiscard]] const device_traits& traits() const { return traits_; }

    /// Runs one stage and returns when the device has finished it. Calls for different slots overlap.
    virtual void execute(const task& work, stage step, placement where) = 0;

private:
    device_traits traits_;
};

/// Runs one task at a time, which is free to use all cores.
class cpu_device final : public device {
public:
    explicit cpu_device(std::string name) : device({.name = std::move(name)}) {}

    void execute(const task& work, stage step, placement where) override { work.run(step, where); }
};

}  // namespace swsearch::scheduling
