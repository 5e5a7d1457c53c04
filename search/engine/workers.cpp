#include "search/engine/workers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <stdexcept>

#include "align_kernels/cpu/cpu_aligner.hpp"
#include "align_kernels/cpu/cpu_scanner.hpp"
#include "io/background.hpp"
#include "scheduler/local_device.hpp"
#include "search/engine/gpu_worker.hpp"

namespace swsearch {
namespace {

/// A guess, which holds until the first task has been timed.
constexpr double thread_cells_per_second = 2e10;

worker open_cpu(const device_choice& choice, cpu::thread_pool& threads) {
    const cpu::simd_kernels simd = choose_simd(choice.simd);
    worker opened;
    opened.device = std::make_unique<scheduling::cpu_device>(
        fmt::format("CPU ({}, {} thread{})", simd.name, choice.threads, choice.threads == 1 ? "" : "s"),
        thread_cells_per_second * choice.threads);
    opened.scanners.push_back(cpu::make_scanner(simd, threads));
    opened.aligners.push_back(cpu::make_aligner(simd, threads));
    opened.is_host = true;
    return opened;
}

/// Devices are dealt to the processes in turn, and again from the first if there are more processes than devices.
std::vector<int> dealt_to(portion process, const std::vector<int>& devices) {
    std::vector<int> own;
    for (std::size_t turn = process.index; turn < std::max(devices.size(), process.count); turn += process.count) {
        own.push_back(devices[turn % devices.size()]);
    }
    return own;
}

/// Each starts on a thread of its own, since creating a CUDA context takes tenths of a second.
std::vector<std::future<worker>> start_opening(const std::vector<int>& devices, const device_choice& choice,
                                               cpu::thread_pool& threads) {
    std::vector<std::future<worker>> opening;
    for (const int number : dealt_to(choice.process, devices)) {
        int sharers = 0;
        for (std::size_t index = 0; index < choice.process.count; ++index) {
            sharers += static_cast<int>(std::ranges::count(dealt_to({index, choice.process.count}, devices), number));
        }
        opening.push_back(io::in_background([number, sharers, &choice, &threads] {
            if (number == device_choice::cpu) {
                return open_cpu(choice, threads);
            }
            try {
                return open_gpu(number, sharers, choice);
            } catch (const std::runtime_error& failure) {
                throw std::runtime_error(fmt::format("GPU {} is not usable: {}", number, failure.what()));
            }
        }));
    }
    return opening;
}

struct gpu_survey {
    std::vector<worker> usable;
    std::vector<std::string> problems;
};

gpu_survey survey_gpus(const device_choice& choice, cpu::thread_pool& threads) {
    gpu_survey found;
    std::vector<std::future<worker>> opening;
    try {
        std::vector<int> all(count_gpus());
        std::iota(all.begin(), all.end(), 0);
        opening = start_opening(all, choice, threads);
    } catch (const std::runtime_error& failure) {
        found.problems.push_back(fmt::format("no GPU is usable: {}", failure.what()));
    }
    for (std::future<worker>& gpu : opening) {
        try {
            found.usable.push_back(gpu.get());
        } catch (const std::runtime_error& failure) {
            found.problems.emplace_back(failure.what());
        }
    }
    return found;
}

}  // namespace

cpu::simd_kernels choose_simd(std::string_view name) {
    for (const cpu::simd_kernels& simd : cpu::supported_kernels()) {
        if (name.empty() || simd.name == name) {
            return simd;
        }
    }
    throw std::runtime_error(fmt::format("this processor does not have {}", name));
}

opened_workers open_workers(const device_choice& choice, cpu::thread_pool& threads) {
    if (choice.choose == device_choice::rule::listed) {
        std::vector<std::future<worker>> opening = start_opening(choice.list, choice, threads);
        std::vector<worker> workers(opening.size());
        std::ranges::transform(opening, workers.begin(), &std::future<worker>::get);
        return {.workers = std::move(workers)};
    }

    gpu_survey gpus = survey_gpus(choice, threads);
    const std::string problems = fmt::format("{}", fmt::join(gpus.problems, "; "));
    if (!gpus.usable.empty()) {
        return {.workers = std::move(gpus.usable), .warning = problems};
    }
    if (choice.choose == device_choice::rule::all_gpus) {
        throw std::runtime_error(problems);
    }
    gpus.usable.push_back(open_cpu(choice, threads));
    return {.workers = std::move(gpus.usable), .warning = has_gpu() ? problems + "; using the CPU" : ""};
}

std::vector<scheduling::device*> devices_of(const std::vector<worker>& workers) {
    std::vector<scheduling::device*> devices(workers.size());
    std::ranges::transform(workers, devices.begin(), [](const worker& next) { return next.device.get(); });
    return devices;
}

std::string describe_devices(const device_choice& choice) {
    cpu::thread_pool threads(1);
    const gpu_survey gpus = survey_gpus(choice, threads);
    std::string text;
    for (const worker& gpu : gpus.usable) {
        text += gpu.device->traits().name + '\n';
    }
    for (const std::string& problem : gpus.problems) {
        text += problem + '\n';
    }
    return fmt::format("{}{}\nBy default a search runs on {}.\n", text, open_cpu(choice, threads).device->traits().name,
                       gpus.usable.empty() ? "the CPU" : "every usable GPU");
}

}  // namespace swsearch
