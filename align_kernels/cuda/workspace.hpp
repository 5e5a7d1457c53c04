#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <span>
#include <thread>
#include <utility>

#include "align_kernels/cuda/memory.hpp"
#include "align_kernels/cuda/precision.hpp"

namespace swsearch::cuda {

/// One scanner's stream and memory, which hold one pass at a time.
class workspace {
public:
    workspace(cudaStream_t stream, const card_traits& card, std::size_t memory_limit)
        : stream_(stream), card_(card), memory_limit_(memory_limit) {}

    [[nodiscard]] const card_traits& card() const { return card_; }
    [[nodiscard]] std::size_t memory_limit() const { return memory_limit_; }
    [[nodiscard]] std::byte* device() const { return device_.data(); }

    /// Whether waits spin for a while. Waking a thread can take 0.2 ms.
    void set_polling(bool polls) { polls_ = polls; }

    /// Makes room for `bytes` on the device, and fills the first `staged` with what stage(host) writes.
    template <class function>
    void upload(std::size_t bytes, std::size_t staged, function stage) {
        const std::size_t pinned = std::max(staged, least_pinned);
        device_.reserve(bytes, std::clamp(memory_limit_, bytes, 3 * bytes), memory_limit_,
                        "allocating memory (--gpu-memory sets a limit)");
        staging_.reserve(pinned, std::max(pinned / 4 * 5, 2 * staging_.size()), SIZE_MAX, "pinning host memory");
        stage(staging_.data());
        copy(device_.data(), staging_.data(), staged, cudaMemcpyHostToDevice);
    }

    void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
        check(cudaMemcpyAsync(to, from, bytes, direction, stream_), "copying");
        wait("copying");
    }

    template <class arguments>
    void launch(const void* kernel, cudaLaunchConfig_t shape, arguments values) {
        void* parameter = &values;
        shape.stream = stream_;
        check(cudaLaunchKernelExC(&shape, kernel, &parameter), "starting a kernel");
    }

    template <class arguments>
    void launch(const void* kernel, std::size_t blocks, unsigned threads, arguments values) {
        cudaLaunchConfig_t shape{};
        shape.gridDim = static_cast<unsigned>(blocks);
        shape.blockDim = threads;
        launch(kernel, shape, values);
    }

    /// Starts a kernel that sweeps tiles, with a block for each tile and each group of tracks.
    template <class arguments>
    void launch_sweep(const sweep_variant& variant, const substitution_matrix& matrix, std::size_t tiles,
                      std::size_t groups, arguments values) {
        // Scanners on other threads set this too, so all of them set the same value.
        if (std::exchange(latest_sweep_, variant.function) != variant.function) {
            check(cudaFuncSetAttribute(variant.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       static_cast<int>(card_.shared_bytes)),
                  "loading a kernel");
        }
        cudaLaunchAttribute lowest_priority{.id = cudaLaunchAttributePriority, .pad = {}, .val = {.priority = 0}};
        launch(variant.function,
               {.gridDim = {static_cast<unsigned>(tiles), static_cast<unsigned>(groups)},
                .blockDim = {static_cast<unsigned>(variant.warps() * warp_lanes)},
                .dynamicSmemBytes = variant.shared_bytes(matrix),
                .stream = nullptr,
                .attrs = &lowest_priority,
                .numAttrs = 1},
               values);
    }

    void clear(std::size_t offset, std::size_t bytes) {
        check(cudaMemsetAsync(device_.data() + offset, 0, bytes, stream_), "clearing memory");
    }

    /// Waits for the kernels, and hands `count` values from the device to `consume`.
    template <class value, class consumer>
    void read_each(std::size_t offset, std::size_t count, consumer consume) {
        // A copy that waits for a kernel would hold up the copies of other streams, which queue behind it.
        wait("searching");
        const std::size_t capacity = staging_.size() / sizeof(value);
        for (std::size_t done = 0; done < count; done += capacity) {
            const std::size_t some = std::min(capacity, count - done);
            copy(staging_.data(), device_.data() + offset + done * sizeof(value), some * sizeof(value),
                 cudaMemcpyDeviceToHost);
            for (const value& next : std::span(reinterpret_cast<const value*>(staging_.data()), some)) {
                consume(next);
            }
        }
    }

private:
    /// Enough for a usual chunk. Score matrices come back through it in parts.
    static constexpr std::size_t least_pinned = std::size_t{3} << 20U;

    static constexpr std::chrono::milliseconds longest_poll{10};

    void wait(const char* action) {
        for (const auto limit = std::chrono::steady_clock::now() + longest_poll;
             polls_ && std::chrono::steady_clock::now() < limit; std::this_thread::yield()) {
            if (const cudaError_t status = cudaStreamQuery(stream_); status != cudaErrorNotReady) {
                check(status, action);
                return;
            }
        }
        check(cudaStreamSynchronize(stream_), action);
    }

    cudaStream_t stream_;
    bool polls_ = false;
    const void* latest_sweep_ = nullptr;
    card_traits card_;
    std::size_t memory_limit_;
    device_buffer device_;
    pinned_buffer staging_;
};

}  // namespace swsearch::cuda
