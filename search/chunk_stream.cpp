#include "search/chunk_stream.hpp"

#include <utility>

#include "search/mode.hpp"

namespace swsearch {

std::vector<std::shared_ptr<streamed_chunk>> chunk_stream::next_window(io::chunk_limits limits, std::size_t bytes) {
    std::vector<std::shared_ptr<streamed_chunk>> window;
    const double share_before = share_;
    for (std::size_t taken = 0; total_chunks_ == UINT64_MAX;) {
        const bool little_is_left = 1 - share_ < share_ - share_before;
        if (taken >= (little_is_left ? 2 * bytes : bytes) && !window.empty()) {
            break;
        }
        if (std::shared_ptr<streamed_chunk> chunk = next_chunk(limits)) {
            taken += chunk->data.sequences.bytes();
            window.push_back(std::move(chunk));
        }
    }
    return window;
}

std::shared_ptr<streamed_chunk> chunk_stream::next_chunk(io::chunk_limits limits) {
    const scheduling::clock::time_point begin = scheduling::clock::now();
    const std::uint64_t first = database_.read_so_far().sequences;
    io::sequence_chunk sequences = database_.next(limits);
    if (sequences.size() == 0) {
        total_chunks_ = chunks_;
        return nullptr;
    }
    if (has_nucleotide_targets(mode_)) {
        require_nucleotides(sequences, mode_);
    }
    residues_ = database_.read_so_far().residues;
    std::optional<double> share = database_.progress();
    if (share) {
        *share -= std::exchange(share_, *share);
    }
    return std::make_shared<streamed_chunk>(
        database_chunk{std::move(sequences), first}, chunks_++, share,
        scheduling::timeline::event{.name = "read", .where = {}, .task = 0, .size = 0, .begin = begin});
}

}  // namespace swsearch
