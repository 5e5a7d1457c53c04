// What a proxy and its relay say to each other. A message is its kind, and then what the comment lists.
#pragma once

#include <cstddef>
#include <cstdint>

#include "scheduler/region.hpp"

namespace swsearch::scheduling::protocol {

/// The relay has one *mirror* of an array for all of the proxy's buffers of it.
struct mirror_part {
    std::uint64_t mirror;
    std::uint64_t array_bytes;
    range bytes;
};

enum class request : std::uint8_t {
    put,     ///< slot, and to the end: a mirror_part and its bytes
    run,     ///< slot, size, description, and to the end: a mirror_part, reads, writes, on_host
    get,     ///< slot, and to the end: a mirror_part
    forget,  ///< mirror
    stop,
};

enum class reply : std::uint8_t {
    hello,           ///< slots, memory, speed, name
    done,            ///< slot, and the answer of a run or the bytes of each part of a get
    warning,         ///< text
    device_failure,  ///< text; the relay does no more work
    error,           ///< the same, but another host would fare no better
    stopped,
};

}  // namespace swsearch::scheduling::protocol
