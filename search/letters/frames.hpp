// The ways in which a sequence is read for aligning: as it is, on two strands, or translated in six frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <array>
#include "align_kernels/ladder/scanner.hpp"

namespace swsearch {

class genetic_code {
public:
    /// NCBI's numbers.
    [[nodiscard]] static std::vector<int> numbers();
    /// Throws std::out_of_range for any other number.
    explicit genetic_code(int number);

    /// Reads whole codons from the start or, on the minus strand, from the end. An ambiguous codon gives its amino acid
    /// if it can mean only one, else B, Z, J or X. A codon with a lower-case letter gives a lower-case letter.
    [[nodiscard]] std::string translate(std::string_view nucleotides, bool minus) const;

private:
    /// A set of bases in the low four bits, and whether the letter is lower-case in the fifth.
    std::array<std::uint8_t, 256> keys_{};
    std::array<std::uint8_t, 256> complement_keys_{};
    std::vector<char> amino_acids_;  ///< by three sets of bases
};

enum class strands : std::uint8_t { both, plus, minus };

/// Of equally good frames, the one for which this is lowest comes first.
[[nodiscard]] constexpr int frame_order(int frame) {
    return frame > 0 ? frame : 3 - frame;
}

/// Frames are numbered as in BLAST+: 1 to 3 from the first three letters, and -1 to -3 from the last three.
class frame_set {
public:
    /// As it is.
    frame_set() = default;
    frame_set(strands chosen, std::optional<genetic_code> code);

    [[nodiscard]] const std::vector<int>& frames() const { return frames_; }
    [[nodiscard]] bool translates() const { return code_.has_value(); }
    /// Whether a frame's letters are the sequence's own.
    [[nodiscard]] bool is_verbatim(int frame) const { return frame > 0 && !translates(); }
    [[nodiscard]] bool are_verbatim() const { return !translates() && frames_.back() > 0; }

    [[nodiscard]] std::size_t frame_length(std::size_t length, int frame) const;
    /// Where a range of a frame lies in a sequence of that length.
    [[nodiscard]] letter_range source(std::size_t length, int frame, letter_range range) const;
    /// A range of a frame, from the letters at its source.
    [[nodiscard]] std::string read(std::string_view letters, int frame) const;

private:
    std::vector<int> frames_{1};
    std::optional<genetic_code> code_;
};

}  // namespace swsearch
