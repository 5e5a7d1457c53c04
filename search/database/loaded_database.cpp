#include "search/database/loaded_database.hpp"

#include <utility>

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

io::sequence_chunk read_all(const database& source, observer& listener) {
    io::sequence_chunk all;
    for (chunk_stream chunks(source, listener); const auto chunk = chunks.next({});) {
        all.append(*source.checked({chunk, &chunk->sequences}));
    }
    return all;
}

}  // namespace

loaded_database::loaded_database(io::sequence_chunk records) : records_(std::move(records)) {
    // Every chunk copies this list.
    records_.storage = {std::make_shared<const decltype(records_.storage)>(std::move(records_.storage))};
}

loaded_database::loaded_database(const database& source, observer& listener)
    : loaded_database(read_all(source, listener)) {}

std::unique_ptr<io::sequence_reader> loaded_database::open(io::reader_options /*options*/) const {
    return std::make_unique<memory_reader>(records_);
}

std::uint64_t loaded_database::fingerprint(const std::stop_token& /*stop*/) const {
    return records_.hash();
}

}  // namespace swsearch
