// Turns a choice of devices into devices that can score sequences.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/cpu/thread_pool.hpp"
#include "align_kernels/ladder/scanner.hpp"
#include "align_kernels/traceback/batch_aligner.hpp"
#include "scheduler/device.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

struct worker {
    std::unique_ptr<scheduling::device> device;
    std::vector<std::unique_ptr<scanner>> scanners{};        ///< one for each slot; none for another host
    std::vector<std::unique_ptr<batch_aligner>> aligners{};  ///< likewise
    bool keeps_targets = false;
    bool is_host = false;  ///< whether it is the engine's own threads
};

struct opened_workers {
    std::vector<worker> workers;
    std::string warning{};  ///< of GPUs that are there and not usable
};

/// The fastest instruction set if `name` is empty. Throws if the processor lacks the one named.
[[nodiscard]] cpu::simd_kernels choose_simd(std::string_view name);

/// Opens this process's portion of the choice. Throws if a GPU that was asked for is not usable. The CPU's worker runs
/// on `threads`.
[[nodiscard]] opened_workers open_workers(const device_choice& choice, cpu::thread_pool& threads);

[[nodiscard]] std::vector<scheduling::device*> devices_of(const std::vector<worker>& workers);

/// A line for each device, with the reason if it is not usable, and one for what `auto` takes.
[[nodiscard]] std::string describe_devices(const device_choice& choice);

}  // namespace swsearch
