#include "search/engine/gpu_worker.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "align_kernels/cuda/gpu_aligner.hpp"
#include "align_kernels/cuda/gpu_scanner.hpp"
#include "align_kernels/cuda/piece_store.hpp"
#include "scheduler/cuda_device.hpp"
#include "search/engine/cores.hpp"

namespace swsearch {
namespace {

/// One chunk cannot keep a large card busy, least of all while its longest targets finish.
constexpr std::size_t most_slots = 16;
/// What a usual task needs so as not to be split.
constexpr std::size_t usual_slot_bytes = std::size_t{32} << 20U;
/// A slot's aligner gets a quarter of its memory, up to this.
constexpr std::size_t most_aligner_bytes = std::size_t{512} << 20U;
/// Of a card's memory, tasks get this much before any is spent on keeping targets, and at least a quarter.
constexpr std::size_t least_working_bytes = std::size_t{2} << 30U;
/// Less than a sleeping thread may take to wake.
constexpr std::chrono::microseconds short_wait{100};
/// A guess between the old cards and the new, which holds until the first tasks have been timed.
constexpr double cells_per_second = 3e12;
/// Tasks that start later have higher floors, so a card takes no more than it needs to stay busy.
constexpr std::uint64_t ample_cells = 5e11;

}  // namespace

int count_gpus() {
    return scheduling::count_gpus();
}

bool has_gpu() {
    int driver = 0;
    int count = 0;
    return cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0 &&
           cudaGetDeviceCount(&count) != cudaErrorNoDevice;
}

std::string visible_gpus() {
    std::string all;
    // The MIG slices of a card share its PCI address, but not a UUID.
    cudaDeviceProp card{};
    for (int ordinal = 0; cudaGetDeviceProperties(&card, ordinal) == cudaSuccess; ++ordinal) {
        all.append(card.uuid.bytes, sizeof card.uuid.bytes);
    }
    return all;
}

worker open_gpu(int ordinal, int sharers, const device_choice& choice) {
    const std::size_t limit = choice.gpu_memory.value_or(SIZE_MAX) / sharers;
    const std::size_t slots = std::clamp<std::size_t>(limit / usual_slot_bytes, 2, most_slots);
    // Every slot has a thread that may poll, and in a container those would use up the quota.
    const bool may_poll = choice.keeps_targets && std::cmp_less_equal(slots * sharers, allowed_cores());
    // Most of a download is laying targets out on the host, so all slots may be at it; the card queues the copies.
    auto device = std::make_unique<scheduling::cuda_device>(
        ordinal, scheduling::cuda_options{.slots = slots,
                                          .engines = {slots, slots - slots / 4, slots},
                                          .polling = may_poll ? short_wait : std::chrono::microseconds(0),
                                          .speed = cells_per_second / sharers,
                                          .ample_size = ample_cells});
    const std::size_t total = std::min(limit, device->traits().memory / sharers);
    const std::size_t kept =
        choice.keeps_targets ? total - std::min(total, std::max(least_working_bytes, total / 4)) : 0;
    const auto store = kept > 0 ? std::make_shared<cuda::piece_store>(kept) : nullptr;
    const std::size_t slot_bytes = (total - kept) / slots;
    const cuda::gpu_options aligning{.memory_bytes = std::min(slot_bytes / 4, most_aligner_bytes)};
    const cuda::gpu_options scanning{.cells = choice.gpu_arithmetic,
                                     .memory_bytes = slot_bytes - aligning.memory_bytes,
                                     .uses_host = true,
                                     .may_poll = may_poll};
    worker opened{.device = nullptr, .keeps_targets = store != nullptr};
    for (std::size_t slot = 0; slot < slots; ++slot) {
        cudaStream_t stream = device->stream(slot, scheduling::stage::kernel);
        opened.scanners.push_back(cuda::make_scanner(stream, scanning, bounding::where_it_pays, store));
        opened.aligners.push_back(cuda::make_aligner(stream, aligning));
    }
    opened.device = std::move(device);
    return opened;
}

}  // namespace swsearch
