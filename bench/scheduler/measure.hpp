// What the scheduler's benchmarks share. Each prints a line of JSON for each measurement.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/clock.hpp"
#include "scheduler/options.hpp"

namespace swsearch::scheduling::bench {

inline constexpr std::array orders{std::pair{"fifo", task_order::fifo}, std::pair{"ascending", task_order::ascending},
                                   std::pair{"descending", task_order::descending},
                                   std::pair{"mountain", task_order::mountain}};

/// A positive number from the command line, or `usual` if there are too few words.
[[nodiscard]] inline std::size_t argument(int count, char** words, int place, std::size_t usual) {
    const std::string text = place < count ? words[place] : std::to_string(usual);
    if (text.find_first_not_of("0123456789") != std::string::npos || text.find_first_not_of('0') == std::string::npos) {
        throw std::invalid_argument("'" + text + "' is not a positive number");
    }
    return std::stoul(text);
}

template <class function>
[[nodiscard]] double time(function work) {
    const clock::time_point begin = clock::now();
    work();
    return seconds(clock::now() - begin);
}

template <class function>
[[nodiscard]] double median(std::size_t runs, function measure) {
    std::vector<double> values(runs);
    std::ranges::generate(values, measure);
    std::ranges::sort(values);
    return values[runs / 2];
}

inline void require(bool agrees, const std::string& what) {
    if (!agrees) {
        throw std::runtime_error("the CPU disagrees on " + what);
    }
}

inline void report(const nlohmann::json& measurement) {
    std::cout << measurement << '\n' << std::flush;
}

inline int give_up(const std::exception& failure) {
    std::cerr << "error: " << failure.what() << '\n';
    return 1;
}

}  // namespace swsearch::scheduling::bench
