#pragma once

#include <cstddef>
#include <vector>

#include <cstdint>
#include <set>
#include "scheduler/message.hpp"
#include "search/plan/batches.hpp"

namespace swsearch {

/// A part of a search that a checkpoint holds.
class saved_state {
public:
    saved_state() = default;
    saved_state(const saved_state&) = delete;
    saved_state& operator=(const saved_state&) = delete;
    virtual ~saved_state() = default;

    /// A fresh search cuts no larger chunks.
    [[nodiscard]] virtual std::size_t most_chunk_sequences() const { return SIZE_MAX; }
    /// restore() takes what save() wrote, and throws std::out_of_range for other bytes.
    virtual void save(scheduling::message_writer& /*out*/) const {}
    virtual void restore(scheduling::message_reader& /*in*/) {}
    /// After restore(): the batches that were written will be searched again.
    virtual void forget_written() {}
};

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

/// How far a search has come. With the collector's own state, that is what a checkpoint holds.
struct progress {
    io::chunk_limits limits;  ///< chunks go by number, so a resumed search must cut the same ones
    std::vector<tally> met;   ///< for each batch
    std::size_t written = 0;  ///< the leading batches whose results the sink has

    void save(scheduling::message_writer& out, const query_batches& batches, saved_state& results) const;
    /// Takes the rest of the message. Throws std::out_of_range for bytes that do not fit the batches.
    [[nodiscard]] static progress restore(scheduling::message_reader& in, const query_batches& batches,
                                          saved_state& results);
};

}  // namespace swsearch
