// Checked CUDA calls, and owners of CUDA memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch::cuda {

inline void check(cudaError_t status, const char* action) {
    if (status != cudaSuccess) {
        throw scanner_failure(std::string(cudaGetErrorString(status)) + ", while " + action);
    }
}

/// Memory that only grows. Freeing waits for all work on the card, so it grows with room to spare, and keeps what it
/// has outgrown while it may.
template <cudaError_t (*allocate)(void**, std::size_t), cudaError_t (*release)(void*)>
class growing_buffer {
public:
    /// Grows to `size` if it has less than `bytes`, which loses the contents. Within `limit` it frees nothing.
    void reserve(std::size_t bytes, std::size_t size, std::size_t limit, const char* action) {
        if (bytes <= size_) {
            return;
        }
        if (held_ + size > limit) {
            blocks_.clear();
            held_ = size_ = 0;
        }
        deleter owner{};
        check(cudaGetDevice(&owner.card), action);
        void* memory = nullptr;
        check(allocate(&memory, size), action);
        blocks_.push_back({static_cast<std::byte*>(memory), owner});
        held_ += size_ = size;
    }

    [[nodiscard]] std::byte* data() const { return blocks_.empty() ? nullptr : blocks_.back().get(); }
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

    std::vector<std::unique_ptr<std::byte, deleter>> blocks_;  ///< the last is in use
    std::size_t size_ = 0;                                     ///< of the last
    std::size_t held_ = 0;                                     ///< by all
};

/// Quicker than cudaMallocHost, which takes small pages and holds up every other thread's CUDA calls.
cudaError_t pin_memory(void** memory, std::size_t bytes);
cudaError_t unpin_memory(void* memory);

using device_buffer = growing_buffer<cudaMalloc, cudaFree>;
using pinned_buffer = growing_buffer<pin_memory, unpin_memory>;

}  // namespace swsearch::cuda
