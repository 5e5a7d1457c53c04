#pragma once

#include "search/database/database.hpp"
#include "search/observer.hpp"

namespace swsearch {

/// Targets in memory, which a search neither reads nor copies.
class loaded_database final : public database {
public:
    explicit loaded_database(io::sequence_chunk records);
    /// Reads all of another. Throws io::error.
    loaded_database(const database& source, observer& listener);

    [[nodiscard]] const io::sequence_chunk& records() const { return records_; }

    [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override;
    [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& stop) const override;

private:
    io::sequence_chunk records_;
};

}  // namespace swsearch
