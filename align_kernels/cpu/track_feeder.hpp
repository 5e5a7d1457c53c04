// Reads a bundle's tracks side by side, a few columns at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "align_kernels/cpu/simd.hpp"

namespace swsearch::cpu {

struct track_ending {
    std::uint32_t lane;
    std::uint32_t target;
};

template <std::size_t lanes, std::size_t columns>
class track_feeder {
public:
    explicit track_feeder(const interleaved_work& work) : work_(work) {}

    /// Fills letters[lane][column]. Targets start on a step, and zeros pad them.
    /// Returns the targets that end in this step.
    std::span<const track_ending> step(std::uint8_t* __restrict letters) {
        std::size_t ended = 0;
        for (std::uint32_t lane = 0; lane < lanes; ++lane, letters += columns) {
            std::string_view& rest = rest_[lane];
            if (rest.size() <= columns) [[unlikely]] {
                const auto& track = work_.targets.tracks[lane];
                if (rest.empty() && started_[lane] < track.size()) {
                    rest = work_.letters[track[started_[lane]++]];
                }
                if (rest.size() <= columns) {
                    std::fill_n(letters, columns, 0);
                    std::ranges::copy(rest, letters);
                    if (!rest.empty()) {
                        endings_[ended++] = {.lane = lane, .target = track[started_[lane] - 1]};
                    }
                    rest = {};
                    continue;
                }
            }
            std::memcpy(letters, rest.data(), columns);
            // There are more tracks than the hardware prefetcher follows.
            __builtin_prefetch(rest.data() + 64);
            rest.remove_prefix(columns);
        }
        return {endings_.data(), ended};
    }

    /// The target that a lane was on in the latest step, and how many of its letters have been given. The lane must
    /// have a track.
    [[nodiscard]] std::pair<std::uint32_t, std::size_t> place_of(std::uint32_t lane) const {
        const std::uint32_t target = work_.targets.tracks[lane][started_[lane] - 1];
        return {target, work_.letters[target].size() - rest_[lane].size()};
    }
    /// The length of that target, or 0 if it has ended.
    [[nodiscard]] std::size_t length_going_on(std::uint32_t lane) const {
        return rest_[lane].empty() ? 0 : work_.letters[place_of(lane).first].size();
    }

private:
    const interleaved_work& work_;
    std::array<std::string_view, lanes> rest_{};
    std::array<std::uint32_t, lanes> started_{};
    std::array<track_ending, lanes> endings_{};
};

}  // namespace swsearch::cpu
