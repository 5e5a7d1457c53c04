// Checked CUDA calls, and owners of CUDA memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch::cuda {

inline void check(cudaError_t status, const char* action) {
    if (status != cudaSuccess) {
        throw scanner_failure(std::string(cudaGetErrorString(status)) + ", while " + action);
    }
}

/// Memory that only grows, and with room to spare, because freeing it waits for the whole device.
template <cudaError_t (*allocate)(void**, std::size_t), cudaError_t (*release)(void*)>
class growing_buffer {
public:
    /// Grows to `size` if it has less than `bytes`, which loses the contents.
    void reserve(std::size_t bytes, std::size_t size, const char* action) {
        if (bytes > size_) {
            memory_.reset();
            size_ = 0;
            void* memory = nullptr;
            check(cudaGetDevice(&memory_.get_deleter().card), action);
            check(allocate(&memory, size), action);
            memory_.reset(static_cast<std::byte*>(memory));
            size_ = size;
        }
    }

    [[nodiscard]] std::byte* data() const { return memory_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    struct deleter {
        int card;

        /// On a thread that has chosen no GPU, the release would make a context on GPU 0.
        void operator()(std::byte* memory) const {
            cudaSetDevice(card);
            release(memory);
        }
    };

    std::unique_ptr<std::byte, deleter> memory_;
    std::size_t size_ = 0;
};

/// Quicker than cudaMallocHost, which takes small pages and holds up every other thread's CUDA calls.
cudaError_t pin_memory(void** memory, std::size_t bytes);
cudaError_t unpin_memory(void* memory);

using device_buffer = growing_buffer<cudaMalloc, cudaFree>;
using pinned_buffer = growing_buffer<pin_memory, unpin_memory>;

}  // namespace swsearch::cuda
