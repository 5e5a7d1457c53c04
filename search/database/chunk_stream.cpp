#include "search/database/chunk_stream.hpp"

#include <utility>

#include "io/error.hpp"
#include "search/query/letter_census.hpp"

namespace swsearch {

chunk_stream::chunk_stream(const database& source, observer& listener)
    : source_(source),
      reader_(source.open(
          {.warn = [&listener](const std::string& message) { listener.warn(message); }, .stop = stop_.get_token()})) {
    fill(held_, mode_sample);
    if (held_.size() == 0) {
        throw io::error(reader_->name(), "the database has no sequences");
    }
}

void chunk_stream::fill(io::sequence_chunk& chunk, io::chunk_limits limits) {
    while (!chunk.reaches(limits)) {
        io::sequence_chunk more = reader_->next({.sequences = limits.sequences - chunk.size(),
                                                 .bytes = limits.bytes - chunk.residue_count - chunk.header_bytes});
        if (more.size() == 0) {
            return;
        }
        if (chunk.size() > 0) {
            chunk.append(more);
        } else {
            chunk = std::move(more);
        }
    }
}

std::shared_ptr<database_chunk> chunk_stream::next(io::chunk_limits limits) {
    const scheduling::clock::time_point begin = scheduling::clock::now();
    io::sequence_chunk records;
    records.take_from(held_, held_next_, limits);
    if (held_next_ == held_.size()) {
        held_ = {};
        held_next_ = 0;
    }
    fill(records, limits);
    if (records.size() == 0) {
        ended_ = true;
        return nullptr;
    }
    const std::uint64_t first = sequences_.fetch_add(records.size());
    residues_ += records.residue_count;
    std::optional<double> share = reader_->progress();
    if (share) {
        *share -= std::exchange(share_, *share);
    }
    return std::make_shared<database_chunk>(database_chunk{std::move(records), chunks_++, first, share, begin});
}

std::vector<std::shared_ptr<database_chunk>> chunk_stream::next_wave(io::chunk_limits limits, std::size_t bytes) {
    std::vector<std::shared_ptr<database_chunk>> wave;
    const double share_before = share_;
    for (std::size_t taken = 0; !ended_;) {
        const bool little_is_left = 1 - share_ < share_ - share_before;
        if (taken >= (little_is_left ? 2 * bytes : bytes) && !wave.empty()) {
            break;
        }
        if (std::shared_ptr<database_chunk> chunk = next(limits)) {
            taken += chunk->sequences.bytes();
            wave.push_back(std::move(chunk));
        }
    }
    return wave;
}

}  // namespace swsearch
