// What to search, and how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/scoring.hpp"
#include "io/tabular.hpp"
#include "scheduler/dispatcher.hpp"
#include "search/gumbel_parameters.hpp"

namespace swsearch {

struct hit_filter {
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    std::size_t max_hits = 500;  ///< for each query
    double max_evalue = 10;      ///< infinity for no limit
};

struct device_choice {
    enum class rule : std::uint8_t {
        automatic,  ///< every usable GPU, else the CPU
        all_gpus,
        listed,
    };
    static constexpr int cpu = -1;

    rule choose = rule::automatic;
    std::vector<int> list;  ///< numbers of GPUs, or `cpu`
    int threads = 1;
    std::string simd;                       ///< an instruction set by name; empty for the fastest
    std::optional<std::size_t> gpu_memory;  ///< bytes on each GPU
    cuda::arithmetic gpu_arithmetic = cuda::arithmetic::automatic;
};

struct search_options {
    std::string query_path;
    std::string database_path;
    scoring_scheme scheme;
    /// Needed if the filter has an E-value limit or the table has a column of statistics.
    std::optional<gumbel_parameters> gumbel{};
    /// The table of hits. Without it, every pair's score is written, unfiltered.
    std::optional<io::tabular_format> table{};
    hit_filter filter{};
    device_choice devices{};
    std::size_t chunk_size = 8192;
    scheduling::task_order order = scheduling::task_order::fifo;
    std::size_t wait_tasks = 0;
};

}  // namespace swsearch
