#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "io/sequences.hpp"
#include "search/letters/letter_census.hpp"

namespace swsearch {

struct ready_chunk {
    io::sequence_chunk records;
    std::size_t longest;  ///< of its targets
};

/// Targets, wherever they are kept. A database can be searched many times, also from several threads at once, unless
/// it comes through a pipe.
class database {
public:
    database() = default;
    database(const database&) = delete;
    database& operator=(const database&) = delete;
    virtual ~database() = default;

    /// Reads it from the start. The reader must not outlive this.
    [[nodiscard]] virtual std::unique_ptr<io::sequence_reader> open(io::reader_options options) const = 0;
    /// A hash of the contents, for checkpoints. It is worthless after a stop.
    [[nodiscard]] virtual std::uint64_t fingerprint(const std::stop_token& stop) const = 0;
    /// Those that a search reads, and that must not be written meanwhile.
    [[nodiscard]] virtual std::vector<std::string> files() const { return {}; }
    /// A hash of what decides the targets besides those files, such as a filter. 0 if nothing does.
    [[nodiscard]] virtual std::uint64_t selection() const { return 0; }

    // A database in memory knows these without being read.
    [[nodiscard]] virtual std::optional<kind_verdict> kind() const { return std::nullopt; }
    [[nodiscard]] virtual std::shared_ptr<const std::vector<ready_chunk>> chunks(io::chunk_limits /*limits*/) const {
        return nullptr;
    }
    /// Null, or what keeps all its letters where and as they are, so that devices may keep their copies.
    [[nodiscard]] virtual std::shared_ptr<const void> lasting() const { return nullptr; }

    /// A chunk from the reader, fit to be scanned. Only a reader in outline leaves something to do for this.
    [[nodiscard]] virtual std::shared_ptr<const io::sequence_chunk> checked(
        std::shared_ptr<const io::sequence_chunk> chunk) const {
        return chunk;
    }
};

}  // namespace swsearch
