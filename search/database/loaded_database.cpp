#include "search/database/loaded_database.hpp"

#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "search/database/chunk_stream.hpp"

namespace swsearch {
namespace {

class memory_reader final : public io::sequence_reader {
public:
    explicit memory_reader(const io::sequence_chunk& records) : records_(records) {}

    io::sequence_chunk next(io::chunk_limits limits) override {
        io::sequence_chunk chunk;
        chunk.take_from(records_, next_, limits);
        taken_ += chunk.residue_count;
        return chunk;
    }

    [[nodiscard]] std::optional<double> progress() const override {
        return static_cast<double>(taken_) / static_cast<double>(records_.residue_count);
    }
    [[nodiscard]] const std::string& name() const override { return name_; }

private:
    const io::sequence_chunk& records_;
    std::string name_ = "the targets";
    std::size_t next_ = 0;
    std::size_t taken_ = 0;
};

}  // namespace

io::sequence_chunk read_all(const database& source, observer& listener, const std::stop_token& stop) {
    io::sequence_chunk all;
    chunk_stream chunks(source, listener);
    const std::stop_callback on_stop(stop, [&] { chunks.abandon(); });
    while (const auto chunk = chunks.next({})) {
        if (stop.stop_requested()) {
            throw io::error("the database", "reading was abandoned");
        }
        all.append(*source.checked(chunk->sequences));
    }
    return all;
}

loaded_database::loaded_database(io::sequence_chunk records) : records_(std::move(records)), kind_(kind_of(records_)) {
    // Every chunk copies this list.
    if (!records_.storage.empty()) {
        records_.storage = {std::make_shared<const decltype(records_.storage)>(std::move(records_.storage))};
    }
}

std::unique_ptr<io::sequence_reader> loaded_database::open(io::reader_options /*options*/) const {
    return std::make_unique<memory_reader>(records_);
}

std::shared_ptr<const std::vector<ready_chunk>> loaded_database::chunks(io::chunk_limits limits) const {
    const std::scoped_lock lock(mutex_);
    if (!chunks_ || limits != limits_) {
        std::vector<ready_chunk> all;
        for (std::size_t next = 0; next < records_.size();) {
            ready_chunk& chunk = all.emplace_back();
            chunk.records.take_from(records_, next, limits);
            chunk.lengths = lengths_in(chunk.records);
        }
        chunks_ = std::make_shared<const std::vector<ready_chunk>>(std::move(all));
        limits_ = limits;
    }
    return chunks_;
}

std::uint64_t loaded_database::fingerprint(const std::stop_token& /*stop*/) const {
    return records_.hash();
}

}  // namespace swsearch
