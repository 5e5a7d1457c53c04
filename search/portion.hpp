#pragma once

#include <cstddef>

namespace swsearch {

/// One of some equals: a shard among the shards, or a process among those that divide a host's devices.
struct portion {
    std::size_t index = 0;
    std::size_t count = 1;
};

}  // namespace swsearch
