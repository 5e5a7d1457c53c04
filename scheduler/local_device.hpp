#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "scheduler/device.hpp"
#include "scheduler/worker_thread.hpp"

namespace swsearch::scheduling {

/// A device whose stages are called in this process. As it stands, its memory is the heap.
class local_device : public device {
protected:
    using device::device;

    /// Allocates, copies and calls the stage.
    void perform(const command& order, CUstream_st* stream = nullptr);

    [[nodiscard]] virtual std::shared_ptr<std::byte> allocate(std::size_t bytes, CUstream_st* stream);
    virtual void copy(std::byte* to, const std::byte* from, std::size_t bytes, CUstream_st* stream);
};

/// Has a thread for each slot, so stages may block.
class threaded_device : public local_device {
public:
    explicit threaded_device(device_traits described)
        : local_device(std::move(described)), threads_(traits().slots + 1) {}

    void start(const command& order, completion done) final;

protected:
    /// Returns when the command is done, with its time if the device measures that.
    virtual std::optional<clock::duration> execute(const command& order);

private:
    std::deque<worker_thread> threads_;
};

/// Works in the arrays' own memory, on one task at a time, which is free to use all cores.
class cpu_device final : public threaded_device {
public:
    explicit cpu_device(std::string name = "CPU", double speed = 0)
        : threaded_device({.name = std::move(name), .kernels_see_host = true, .speed = speed}) {}
};

}  // namespace swsearch::scheduling
