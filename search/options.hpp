// What to search, and how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "align_kernels/cuda/gpu_options.hpp"
#include "io/report_format.hpp"
#include "io/sequences.hpp"
#include "scheduler/options.hpp"
#include "search/frames.hpp"

namespace swsearch {

/// What is not set is inferred from the inputs, or takes BLAST+'s default for the mode.
struct scoring_choice {
    std::optional<io::program> mode;
    std::optional<std::string> matrix;  ///< a name or a file
    std::optional<int> gap_open;
    std::optional<int> gap_extend;
    std::optional<int> reward;
    std::optional<int> penalty;
    strands strand = strands::both;
    int query_code = 1;
    int database_code = 1;
    bool mask_lower_case = false;
};

struct hit_filter {
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
    static constexpr double default_evalue = 10;

    std::size_t max_hits = 500;        ///< for each query
    std::optional<double> max_evalue;  ///< infinity for no limit; the default applies only if there are E-values
    int min_score = 1;
    std::optional<std::uint64_t> database_residues{};  ///< to assume for E-values
};

/// One of some equal parts.
struct share {
    std::size_t index = 0;
    std::size_t count = 1;
};

struct device_choice {
    enum class rule : std::uint8_t {
        automatic,  ///< every usable GPU, else the CPU
        all_gpus,
        listed,
    };
    static constexpr int cpu = -1;
    static constexpr int most_threads = 4096;

    rule choose = rule::automatic;
    std::vector<int> list;  ///< numbers of GPUs, or `cpu`
    int threads = 1;
    std::string simd;                       ///< an instruction set by name; empty for the fastest
    std::optional<std::size_t> gpu_memory;  ///< bytes on each GPU
    cuda::arithmetic gpu_arithmetic = cuda::arithmetic::automatic;
    share part{};  ///< this process among those that divide the same devices
};

struct search_options {
    std::string query_path;
    std::vector<std::string> database_paths;
    /// If set, these stand in for the files.
    const io::sequence_chunk* queries = nullptr;
    const io::sequence_chunk* database = nullptr;
    share shard;  ///< of the queries
    scoring_choice scoring;
    std::string format_name;  ///< tells a checkpoint whether the format has changed
    /// The format of the hits. Without one, every pair's score is written, unfiltered.
    std::shared_ptr<const io::report_format> report;
    bool score_matrix = false;  ///< whether those scores go to a NumPy file instead of lines
    hit_filter filter;
    device_choice devices;
    std::size_t chunk_size = 8192;
    scheduling::task_order order = scheduling::task_order::fifo;
    std::size_t wait_tasks = 0;
};

}  // namespace swsearch
