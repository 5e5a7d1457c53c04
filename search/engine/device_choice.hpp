#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "align_kernels/cuda/gpu_options.hpp"
#include "search/portion.hpp"

namespace swsearch {

struct device_choice {
    enum class rule : std::uint8_t {
        automatic,  ///< every usable GPU, else the CPU
        all_gpus,
        listed,
    };
    static constexpr int cpu = -1;

    rule choose = rule::automatic;
    std::vector<int> list{};  ///< numbers of GPUs, or `cpu`
    int threads = 1;
    std::string simd{};                       ///< an instruction set by name; empty for the fastest
    std::optional<std::size_t> gpu_memory{};  ///< bytes on each GPU
    cuda::arithmetic gpu_arithmetic = cuda::arithmetic::automatic;
    bool keeps_targets = false;  ///< whether GPUs set memory aside for databases that are searched again
    portion process{};           ///< this one among those that divide the same devices
};

}  // namespace swsearch
