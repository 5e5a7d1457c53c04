// One batch of queries against one chunk, in terms of the frames and pieces that scanners take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/collector.hpp"
#include "search/frames.hpp"
#include "search/queries.hpp"

namespace swsearch {

/// A chunk with a chromosome in it is scanned in several parts, each a task. Any other is one part.
class chunk_scan {
public:
    /// A run of one frame of one target. Those of the same frame overlap as pieces do.
    struct segment {
        std::uint32_t target;
        int frame;
        letter_range range;
    };

    /// What a scanner reads. It holds the translations, so it should live only as long as the task runs.
    struct part_input {
        std::deque<std::string> translations;
        std::vector<std::string_view> targets;
        std::vector<int> floors;

        [[nodiscard]] scan_request request(const query_batch& batch) const { return {batch.letters, targets, floors}; }
    };

    /// All arguments must outlive this.
    chunk_scan(const io::sequence_chunk& chunk, const query_batch& batch, const reading& targets);

    /// At least one. A part may have no cells.
    [[nodiscard]] std::size_t parts() const { return parts_.size(); }
    /// Without the overlaps.
    [[nodiscard]] std::uint64_t cells(std::size_t part) const { return parts_[part].columns * batch_.letter_count; }
    /// `floors` has one for each query of the batch.
    [[nodiscard]] part_input input(std::size_t part, std::span<const int> floors) const;

    /// Takes a part's result. Returns whether that was the last.
    bool add(std::size_t part, std::span<const found_pair> pairs);
    /// The best frame and window of each pair.
    [[nodiscard]] std::vector<pair_hit> best() &&;

private:
    struct part_plan {
        std::vector<segment> segments;  ///< none if the part is the chunk as it is
        std::uint64_t columns = 0;
    };

    const io::sequence_chunk& chunk_;
    const query_batch& batch_;
    const reading& targets_;
    bool whole_;
    std::vector<part_plan> parts_;
    std::size_t parts_added_ = 0;
    std::vector<pair_hit> hits_;
};

}  // namespace swsearch
