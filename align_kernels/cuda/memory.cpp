#include "align_kernels/cuda/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <tuple>

namespace swsearch::cuda {

cudaError_t pin_memory(void** memory, std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    bytes = (bytes + huge_page - 1) / huge_page * huge_page;
    *memory = std::aligned_alloc(huge_page, bytes);
    if (*memory == nullptr) {
        return cudaErrorMemoryAllocation;
    }
    ::madvise(*memory, bytes, MADV_HUGEPAGE);
    for (std::size_t page = 0; page < bytes; page += huge_page) {
        static_cast<volatile char*>(*memory)[page] = 0;
    }
    const cudaError_t status = cudaHostRegister(*memory, bytes, cudaHostRegisterDefault);
    // Copies also work from memory that is not pinned, only more slowly. The error must not meet a later call.
    if (status == cudaErrorNotSupported) {
        std::ignore = cudaGetLastError();
        return cudaSuccess;
    }
    if (status != cudaSuccess) {
        std::free(*memory);
    }
    return status;
}

cudaError_t unpin_memory(void* memory) {
    const cudaError_t status = cudaHostUnregister(memory);
    std::free(memory);
    return status;
}

}  // namespace swsearch::cuda
