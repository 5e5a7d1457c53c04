// One batch of queries against one chunk, in terms of the frames and windows that scanners know.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/sequences.hpp"
#include "search/letters/frames.hpp"
#include "search/plan/batches.hpp"

namespace swsearch {

/// A pair's score in one frame of each, and where in the target it was found.
struct framed_pair {
    std::uint32_t query;   ///< within the batch
    std::uint32_t target;  ///< within the chunk
    int score;
    std::int8_t query_frame;
    std::int8_t target_frame;
    letter_range window;  ///< of the target's frame
    letter_range rows;    ///< of the query's frame
    bool has_seeds;       ///< as in found_pair
};

/// The letters that a scanner takes as targets.
struct target_letters {
    std::span<const std::string_view> whole{};  ///< a chunk's, if there are no segments
    std::vector<std::string_view> segments{};
    std::deque<std::string> translations{};

    [[nodiscard]] std::span<const std::string_view> views() const { return whole.empty() ? segments : whole; }
};

/// The targets of one task.
struct chunk_part {
    /// A run of one frame of one target. Those of the same frame overlap as pieces do.
    struct segment {
        std::uint32_t target;
        int frame;
        letter_range range;
    };

    bool is_whole = false;  ///< whether it is the chunk as it is, without segments
    std::vector<segment> segments{};
    std::uint64_t columns = 0;  ///< without the overlaps

    /// The result may view the chunk's residues, and the list of them.
    [[nodiscard]] target_letters read(std::span<const std::string_view> residues, const frame_set& frames) const;
};

/// A chunk with a chromosome in it is scanned in several parts, each a task. Any other is one part.
class chunk_scan {
public:
    /// The chunk and the batch must outlive this.
    chunk_scan(const io::sequence_chunk& chunk, const query_batch& batch, const frame_set& targets, bool every_window);

    /// At least one. A part may have no cells.
    [[nodiscard]] std::size_t parts() const { return parts_.size(); }
    [[nodiscard]] std::uint64_t cells(std::size_t part) const { return parts_[part].columns * batch_.letter_count; }
    [[nodiscard]] const chunk_part& part(std::size_t index) const { return parts_[index]; }

    /// Takes what a scanner found in a part. Different parts may come at once, on different threads.
    void take(std::size_t part, std::span<const found_pair> pairs);
    /// Counts a part that has been taken. Returns whether that was the last.
    [[nodiscard]] bool finish_part() { return ++parts_finished_ == parts_.size(); }
    /// The best frame and window of each pair, followed by its others if every window is wanted.
    [[nodiscard]] std::vector<framed_pair> pairs() &&;

private:
    const io::sequence_chunk& chunk_;
    const query_batch& batch_;
    bool every_window_;
    std::vector<chunk_part> parts_;
    std::vector<std::vector<framed_pair>> found_;  ///< for each part
    std::size_t parts_finished_ = 0;
};

}  // namespace swsearch
