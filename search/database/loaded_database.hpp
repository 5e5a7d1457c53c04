#pragma once

#include <mutex>

#include "search/database/database.hpp"
#include "search/request/observer.hpp"

namespace swsearch {

/// Throws io::error, also after a stop.
[[nodiscard]] io::sequence_chunk read_all(const database& source, observer& listener, const std::stop_token& stop = {});

/// Targets in memory, which a search neither reads nor copies.
class loaded_database final : public database {
public:
    explicit loaded_database(io::sequence_chunk records);

    [[nodiscard]] const io::sequence_chunk& records() const { return records_; }

    [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override;
    [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& stop) const override;
    [[nodiscard]] std::optional<kind_verdict> kind() const override { return kind_; }
    [[nodiscard]] std::shared_ptr<const std::vector<ready_chunk>> chunks(io::chunk_limits limits) const override;
    /// Null if the letters are someone else's.
    [[nodiscard]] std::shared_ptr<const void> lasting() const override {
        return records_.storage.empty() ? nullptr : records_.storage.front();
    }

private:
    io::sequence_chunk records_;
    kind_verdict kind_;

    // The latest way of cutting it is kept.
    mutable std::mutex mutex_;
    mutable io::chunk_limits limits_;
    mutable std::shared_ptr<const std::vector<ready_chunk>> chunks_;
};

}  // namespace swsearch
