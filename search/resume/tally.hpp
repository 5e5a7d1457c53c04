#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include "scheduler/message.hpp"

namespace swsearch {

/// The chunks that one batch of queries has met.
class tally {
public:
    void add(std::uint64_t chunk) {
        for (ahead_.insert(chunk); ahead_.erase(all_below_) > 0;) {
            ++all_below_;
        }
    }

    [[nodiscard]] bool has(std::uint64_t chunk) const { return chunk < all_below_ || ahead_.contains(chunk); }
    [[nodiscard]] std::uint64_t all_below() const { return all_below_; }

    void save(scheduling::message_writer& out) const {
        out.put(all_below_).put_list(std::vector(ahead_.begin(), ahead_.end()));
    }

    void restore(scheduling::message_reader& in) {
        in.get_into(all_below_);
        for (const std::uint64_t chunk : in.get_list<std::uint64_t>()) {
            add(chunk);
        }
    }

private:
    std::uint64_t all_below_ = 0;
    std::set<std::uint64_t> ahead_;
};

}  // namespace swsearch
