#include "scheduler/cuda_device.hpp"

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace swsearch::scheduling {
namespace {

void check(cudaError_t status) {
    if (status == cudaErrorInsufficientDriver) {
        throw std::runtime_error("the NVIDIA driver is missing, or older than CUDA " +
                                 std::to_string(CUDART_VERSION / 1000) + " needs");
    }
    if (status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

device_traits describe(int ordinal, std::size_t slots, std::size_t kernels) {
    if (const int count = count_gpus(); ordinal >= count) {
        throw std::runtime_error("the GPUs are numbered 0 to " + std::to_string(count - 1));
    }
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal));
    // Most of a download is packing on the host, so all slots may be at it; the card queues the copies.
    return {.name = "GPU " + std::to_string(ordinal) + " (" + properties.name + ")",
            .slots = slots,
            .engines = {slots, kernels, slots}};
}

}  // namespace

int count_gpus() {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    return count;
}

cuda_device::cuda_device(int ordinal, std::size_t slots, std::size_t kernels)
    : device(describe(ordinal, slots, kernels)), ordinal_(ordinal) {
    // A thread waits for each slot, and none of them should spin a core.
    check(cudaInitDevice(ordinal, cudaDeviceScheduleBlockingSync, cudaInitDeviceFlagsAreValid));
    check(cudaSetDevice(ordinal));
    int highest = 0;
    check(cudaDeviceGetStreamPriorityRange(nullptr, &highest));
    while (streams_.size() < slots) {
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest));
        streams_.emplace_back(stream);
    }
}

void cuda_device::execute(const task& work, stage step, placement where) {
    check(cudaSetDevice(ordinal_));
    work.run(step, where);
    check(cudaStreamSynchronize(stream(where.slot)));
}

std::size_t cuda_device::free_memory() const {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaSetDevice(ordinal_));
    check(cudaMemGetInfo(&free, &total));
    return free;
}

void cuda_device::stream_deleter::operator()(CUstream_st* stream) const {
    cudaStreamDestroy(stream);
}

}  // namespace swsearch::scheduling
