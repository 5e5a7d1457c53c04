#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/local_device.hpp"

namespace swsearch::scheduling {

/// Throws device_failure unless a call succeeded.
void check(cudaError_t status);

/// The number of GPUs that CUDA sees. Throws with the reason if there is none.
[[nodiscard]] int count_gpus();

/// A deleter that makes the GPU current before it calls `release`, and leaves it so. On a thread that has chosen none,
/// the call would make a context on GPU 0.
template <class function>
[[nodiscard]] auto released_on(int ordinal, function release) {
    return [ordinal, release = std::move(release)](auto* resource) {
        cudaSetDevice(ordinal);
        release(resource);
    };
}

/// Host memory that a GPU copies at full speed, and while it computes. It starts with no particular contents, and
/// belongs to the GPU that is current.
template <class value>
class pinned {
public:
    explicit pinned(std::size_t count) : count_(count) {
        int ordinal = 0;
        check(cudaGetDevice(&ordinal));
        void* memory = nullptr;
        check(cudaMallocHost(&memory, count * sizeof(value)));
        memory_.reset(memory, released_on(ordinal, cudaFreeHost));
    }

    [[nodiscard]] std::span<value> values() const { return {static_cast<value*>(memory_.get()), count_}; }

private:
    std::size_t count_;
    std::shared_ptr<void> memory_;
};

struct cuda_options {
    std::size_t slots = 12;
    /// With more than one, the card has the next command in its queue when one ends.
    per_stage<std::size_t> engines{3, 2, 3};
    /// How long a slot's thread polls for the end of a stage before it sleeps. Waking it can take 0.2 ms.
    clock::duration polling = std::chrono::milliseconds(5);
    std::optional<std::size_t> memory{};  ///< for regions; by default, 90% of what is free
    double speed = 0;
    std::uint64_t ample_size = UINT64_MAX;  ///< as in device_traits
};

/// A GPU. Downloads share one stream and readbacks another, since copies gain nothing from sharing the bus. Each slot
/// has its own for kernels, which are timed by CUDA events. All have the highest priority.
class cuda_device final : public threaded_device {
public:
    /// Creates the CUDA context, and leaves the GPU current on this thread, as destroying this does.
    explicit cuda_device(int ordinal = 0, const cuda_options& options = {});

    [[nodiscard]] cudaStream_t stream(std::size_t slot, stage step) const {
        return (step == stage::kernel ? slots_[slot].stream : step == stage::download ? downloads_ : readbacks_).get();
    }

protected:
    std::optional<clock::duration> execute(const command& order) override;
    std::shared_ptr<std::byte> allocate(std::size_t bytes, cudaStream_t stream) override;
    void copy(std::byte* to, const std::byte* from, std::size_t bytes, cudaStream_t stream) override;

private:
    struct slot_state {
        std::shared_ptr<CUstream_st> stream;
        std::shared_ptr<CUevent_st> copied;  ///< without a time, which would hold up the next copy
        std::shared_ptr<CUevent_st> begin;
        std::shared_ptr<CUevent_st> end;
    };

    void await(cudaEvent_t event, cudaStream_t stream) const;

    int ordinal_;
    clock::duration polling_;
    std::vector<slot_state> slots_;
    std::shared_ptr<CUstream_st> downloads_;
    std::shared_ptr<CUstream_st> readbacks_;
    std::once_flag has_pool_;
    std::shared_ptr<CUmemPoolHandle_st> pool_;
};

}  // namespace swsearch::scheduling
