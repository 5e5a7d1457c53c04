#include "scheduler/cuda_device.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <string>
#include <thread>

#include "scheduler/errors.hpp"

namespace swsearch::scheduling {
namespace {

/// After these CUDA promises no further work to the process, on any GPU.
constexpr std::array fatal_errors{cudaErrorIllegalAddress,      cudaErrorLaunchTimeout,      cudaErrorAssert,
                                  cudaErrorHardwareStackError,  cudaErrorIllegalInstruction, cudaErrorMisalignedAddress,
                                  cudaErrorInvalidAddressSpace, cudaErrorInvalidPc,          cudaErrorLaunchFailure,
                                  cudaErrorMpsClientTerminated, cudaErrorExternalDevice};
/// It is the whole process's, as the state of CUDA is.
std::atomic<cudaError_t> fatal_error = cudaSuccess;

device_traits open_card(int ordinal, const cuda_options& options) {
    if (const int count = count_gpus(); ordinal >= count) {
        throw device_failure("the GPUs are numbered 0 to " + std::to_string(count - 1));
    }
    // A thread waits for each slot, and none of them should spin a core.
    check(cudaInitDevice(ordinal, cudaDeviceScheduleBlockingSync, cudaInitDeviceFlagsAreValid));
    check(cudaSetDevice(ordinal));
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal));
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    // Some is left for the kernels' code and for rounding in the driver.
    return {.name = "GPU " + std::to_string(ordinal) + " (" + properties.name + ")",
            .slots = options.slots,
            .engines = options.engines,
            .memory = options.memory.value_or(free / 10 * 9),
            .speed = options.speed,
            .ample_size = options.ample_size};
}

std::shared_ptr<CUstream_st> make_stream(int ordinal) {
    int highest = 0;
    check(cudaDeviceGetStreamPriorityRange(nullptr, &highest));
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest));
    return {stream, released_on(ordinal, cudaStreamDestroy)};
}

std::shared_ptr<CUevent_st> make_event(int ordinal, unsigned flags = 0) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags | cudaEventBlockingSync));
    return {event, released_on(ordinal, cudaEventDestroy)};
}

}  // namespace

void check(cudaError_t status) {
    if (std::ranges::count(fatal_errors, status) > 0) {
        fatal_error = status;
    }
    if (status == cudaErrorInsufficientDriver) {
        throw device_failure("the NVIDIA driver is missing, or older than CUDA " +
                             std::to_string(CUDART_VERSION / 1000) + " needs");
    }
    if (status != cudaSuccess) {
        throw device_failure(cudaGetErrorString(status));
    }
}

int count_gpus() {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    return count;
}

cuda_device::cuda_device(int ordinal, const cuda_options& options)
    : threaded_device(open_card(ordinal, options)), ordinal_(ordinal), polling_(options.polling) {
    while (slots_.size() <= options.slots) {
        slots_.push_back({make_stream(ordinal), make_event(ordinal, cudaEventDisableTiming), make_event(ordinal),
                          make_event(ordinal)});
    }
    downloads_ = make_stream(ordinal);
    readbacks_ = make_stream(ordinal);
}

std::optional<clock::duration> cuda_device::execute(const command& order) {
    if (const cudaError_t earlier = fatal_error; earlier != cudaSuccess) {
        throw device_failure(std::string(cudaGetErrorString(earlier)) + ", which ends this process's use of CUDA");
    }
    const bool allocates = order.step == stage::download && !order.buffers.empty();
    if (!allocates && order.transfers.empty() && !order.work->stages[order.step]) {
        return std::nullopt;
    }
    const slot_state& slot = slots_[order.where.slot];
    cudaStream_t queue = stream(order.where.slot, order.step);
    check(cudaSetDevice(ordinal_));
    if (order.step == stage::kernel) {
        check(cudaEventRecord(slot.begin.get(), queue));
    }
    try {
        perform(order, queue);
    } catch (...) {
        // What was queued may use the task's memory. And if the card is broken, that is the cause.
        check(cudaStreamSynchronize(queue));
        throw;
    }
    // A launch with <<<...>>> reports in no other way.
    check(cudaGetLastError());
    if (order.step != stage::kernel) {
        // The driver has fewer queues than there are streams, so even on an idle one an event can wait for a kernel.
        if (cudaStreamQuery(queue) != cudaSuccess) {
            await(slot.copied.get(), queue);
        }
        return std::nullopt;
    }
    await(slot.end.get(), queue);
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, slot.begin.get(), slot.end.get()));
    return from_seconds(milliseconds / 1e3);
}

/// Waits for what the stream holds now.
void cuda_device::await(cudaEvent_t event, cudaStream_t stream) const {
    check(cudaEventRecord(event, stream));
    for (const auto limit = clock::now() + polling_;
         clock::now() < limit && cudaEventQuery(event) == cudaErrorNotReady;) {
        std::this_thread::yield();
    }
    check(cudaEventSynchronize(event));
}

/// From a pool that keeps what is freed, since cudaFree would wait for the whole card.
std::shared_ptr<std::byte> cuda_device::allocate(std::size_t bytes, cudaStream_t stream) {
    std::call_once(has_pool_, [this] {
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location = {.type = cudaMemLocationTypeDevice, .id = ordinal_};
        cudaMemPool_t pool = nullptr;
        check(cudaMemPoolCreate(&pool, &properties));
        pool_.reset(pool, released_on(ordinal_, cudaMemPoolDestroy));
        std::uint64_t kept = traits().memory;
        check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    });
    void* memory = nullptr;
    check(cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream));
    return {static_cast<std::byte*>(memory), released_on(ordinal_, [spare = slots_.back().stream](std::byte* unused) {
                cudaFreeAsync(unused, spare.get());
            })};
}

void cuda_device::copy(std::byte* to, const std::byte* from, std::size_t bytes, cudaStream_t stream) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

}  // namespace swsearch::scheduling
