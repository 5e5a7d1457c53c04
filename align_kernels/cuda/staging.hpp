// What the plans of both GPU kernels share. Plain host code.
#pragma once

#include <cstddef>
#include <utility>

#include "align_kernels/ladder/tracks.hpp"

namespace swsearch::cuda {

/// Hands out the offsets of consecutive arrays.
struct offsets {
    std::size_t end = 0;

    std::size_t take(std::size_t bytes) { return std::exchange(end, end + divide_up(bytes, 256) * 256); }
};

template <class value>
[[nodiscard]] value* at(std::byte* memory, std::size_t offset) {
    return reinterpret_cast<value*>(memory + offset);
}

}  // namespace swsearch::cuda
