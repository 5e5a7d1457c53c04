// Telling nucleotides from protein. docs/scoring.md states the rule.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "io/sequences.hpp"

namespace swsearch {

/// The leading records of a file, from which its kind is told.
inline constexpr io::chunk_limits mode_sample{.sequences = 1000, .bytes = std::size_t{1} << 20U};

enum class letter_kind : std::uint8_t { protein, nucleotide, unsure };

struct kind_verdict {
    letter_kind kind;
    bool is_close = false;  ///< whether the letters would nearly do for the other kind

    [[nodiscard]] bool is_surely(letter_kind wanted) const { return kind == wanted && !is_close; }
};

/// The first records of a database.
struct database_sample {
    std::span<const std::string_view> headers{};
    std::span<const std::string_view> residues{};
    kind_verdict kind{letter_kind::unsure};
};

class letter_census {
public:
    /// Takes a file's next record, unless it is full.
    void add(std::string_view residues);
    void add(const io::sequence_chunk& records);
    [[nodiscard]] bool is_full() const { return records_ >= mode_sample.sequences || residues_ >= mode_sample.bytes; }
    [[nodiscard]] kind_verdict verdict() const;

private:
    [[nodiscard]] double count(std::string_view letters) const;

    std::array<std::size_t, 256> counts_{};
    std::size_t records_ = 0;
    std::size_t residues_ = 0;
};

[[nodiscard]] kind_verdict kind_of(const io::sequence_chunk& records);

}  // namespace swsearch
