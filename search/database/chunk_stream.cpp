#include "search/database/chunk_stream.hpp"

#include <utility>

#include "io/error.hpp"
#include "search/letters/letter_census.hpp"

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

database_sample chunk_stream::sample() const {
    const std::optional<kind_verdict> known = source_.kind();
    return {.headers = held_.headers, .residues = held_.residues, .kind = known ? *known : kind_of(held_)};
}

std::shared_ptr<database_chunk> chunk_stream::read(io::chunk_limits limits) {
    io::sequence_chunk records;
    records.take_from(held_, held_next_, limits);
    if (held_next_ == held_.size()) {
        held_ = {};
        held_next_ = 0;
    }
    fill(records, limits);
    if (records.size() == 0) {
        return nullptr;
    }
    const length_range lengths = lengths_in(records);
    const std::optional<double> done = reader_->progress();
    return std::make_shared<database_chunk>(
        database_chunk{.sequences = std::make_shared<const io::sequence_chunk>(std::move(records)),
                       .lengths = lengths,
                       .share = done ? std::optional(*done - share_) : std::nullopt});
}

std::shared_ptr<database_chunk> chunk_stream::take_ready() const {
    if (chunks_ == ready_->size()) {
        return nullptr;
    }
    const auto& [records, lengths] = (*ready_)[chunks_];
    return std::make_shared<database_chunk>(
        database_chunk{.sequences = {ready_, &records},
                       .lengths = lengths,
                       .share = static_cast<double>(records.residue_count) / static_cast<double>(ready_residues_)});
}

std::shared_ptr<database_chunk> chunk_stream::next(io::chunk_limits limits) {
    const scheduling::clock::time_point begin = scheduling::clock::now();
    if (chunks_ == 0) {
        ready_ = source_.chunks(limits);
        for (std::size_t index = 0; ready_ && index < ready_->size(); ++index) {
            ready_residues_ += (*ready_)[index].records.residue_count;
        }
    }
    std::shared_ptr<database_chunk> chunk = ready_ ? take_ready() : read(limits);
    if (!chunk) {
        ended_ = true;
        return nullptr;
    }
    chunk->number = chunks_++;
    chunk->first = sequences_.fetch_add(chunk->sequences->size());
    chunk->read_begin = begin;
    residues_ += chunk->sequences->residue_count;
    share_ += chunk->share.value_or(0);
    return chunk;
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
            taken += ready_ ? 0 : chunk->sequences->bytes();
            wave.push_back(std::move(chunk));
        }
    }
    return wave;
}

}  // namespace swsearch
