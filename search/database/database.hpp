#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <algorithm>
#include <cstddef>
#include "io/sequences.hpp"
#include "search/letters/frames.hpp"
#include "search/letters/letter_census.hpp"

namespace swsearch {

using length_range = std::ranges::minmax_result<std::size_t>;

/// Of its shortest and its longest sequence. It must have one.
[[nodiscard]] inline length_range lengths_in(const io::sequence_chunk& records) {
    const auto [shortest, longest] = std::ranges::minmax(records.residues, {}, &std::string_view::size);
    return {.min = shortest.size(), .max = longest.size()};
}

struct ready_chunk {
    io::sequence_chunk records;
    length_range lengths;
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

/// A copy of a target that outlives its chunk.
struct kept_target {
    struct stretch {
        std::size_t first;  ///< the position of its first residue
        std::string residues;

        [[nodiscard]] std::size_t end() const { return first + residues.size(); }
    };

    std::string header;
    std::size_t length;
    std::vector<stretch> stretches{};  ///< only what will be aligned; in order, and apart

    /// The stretch that holds all those residues, or null.
    [[nodiscard]] const stretch* holder(letter_range source) const {
        const auto found = std::ranges::lower_bound(stretches, source.end, {}, &stretch::end);
        return found != stretches.end() && found->first <= source.begin ? &*found : nullptr;
    }

    /// The residues that some letters of one of its frames come from. They must lie within one stretch.
    [[nodiscard]] std::string_view stored(const frame_set& frames, int frame, letter_range range) const {
        const letter_range source = frames.source(length, frame, range);
        const stretch& kept = *holder(source);
        return std::string_view(kept.residues).substr(source.begin - kept.first, source.size());
    }

    /// Those letters themselves.
    [[nodiscard]] std::string read(const frame_set& frames, int frame, letter_range range) const {
        return frames.read(stored(frames, frame, range), frame);
    }
};

}  // namespace swsearch
