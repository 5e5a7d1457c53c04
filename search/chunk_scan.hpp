// One batch of queries against one chunk, in terms of the frames and pieces that scanners take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/frames.hpp"
#include "search/queries.hpp"
#include "search/results/collector.hpp"

namespace swsearch {

/// What a scanner reads, and what keeps that valid.
struct scan_input {
    std::vector<std::string_view> queries{};
    std::vector<int> floors{};
    std::vector<std::string_view> targets{};
    std::deque<std::string> translations{};
    io::sequence_chunk loaded{};
};

/// The targets of one task.
struct part_plan {
    /// A run of one frame of one target. Those of the same frame overlap as pieces do.
    struct segment {
        std::uint32_t target;
        int frame;
        letter_range range;
    };

    bool is_whole = false;  ///< whether it is the chunk as it is, without segments
    std::vector<segment> segments{};
    std::uint64_t columns = 0;  ///< without the overlaps

    /// Sets the input's targets from the chunk's residues.
    void read(std::span<const std::string_view> residues, const reading& frames, scan_input& input) const;
};

/// A chunk with a chromosome in it is scanned in several parts, each a task. Any other is one part.
class chunk_scan {
public:
    /// The chunk and the batch must outlive this.
    chunk_scan(const io::sequence_chunk& chunk, const query_batch& batch, const reading& targets);

    /// At least one. A part may have no cells.
    [[nodiscard]] std::size_t parts() const { return parts_.size(); }
    [[nodiscard]] std::uint64_t cells(std::size_t part) const { return parts_[part].columns * batch_.letter_count; }
    [[nodiscard]] const part_plan& part(std::size_t index) const { return parts_[index]; }

    /// Takes a part's result. Returns whether that was the last.
    bool add(std::size_t part, std::span<const found_pair> pairs);
    /// The best frame and window of each pair.
    [[nodiscard]] std::vector<pair_hit> best() &&;

private:
    const io::sequence_chunk& chunk_;
    const query_batch& batch_;
    std::vector<part_plan> parts_;
    std::size_t parts_added_ = 0;
    std::vector<pair_hit> hits_;
};

}  // namespace swsearch
