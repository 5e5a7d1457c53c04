// Which bytes are residues, and small operations on letters and words.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch::io {

// Each rule takes a byte or a vector of bytes.
// NOLINTBEGIN(readability-implicit-bool-conversion)
inline constexpr auto breaks_residue_rule = [](auto bytes) {
    const decltype(bytes) from_a = (bytes | 0x20) - 'a';
    return (from_a >= 26) & (bytes != '*');
};

/// For residues. The IUPAC codes, X and I for inosine leave out E, F, J, L, O, P, Q, Z and the stop.
inline constexpr auto breaks_nucleotide_rule = [](auto bytes) {
    const decltype(bytes) lower = bytes | 0x20;
    return (lower == 'e') | (lower == 'f') | (lower == 'j') | (lower == 'l') | ((lower >= 'o') & (lower <= 'q')) |
           (lower == 'z') | (bytes == '*');
};

// NOLINTEND(readability-implicit-bool-conversion)

/// Sixteen bytes at a time: this decides how fast FASTA is read.
template <class rule>
[[nodiscard]] bool none_of_bytes(std::string_view text, rule breaks) {
    using block = std::uint8_t __attribute__((vector_size(16)));
    const auto strays_at = [&](std::size_t position) {
        block bytes;
        std::memcpy(&bytes, text.data() + position, sizeof bytes);
        return breaks(bytes);
    };
    if (text.size() < sizeof(block)) {
        return std::ranges::none_of(text, [&](char byte) { return breaks(static_cast<std::uint8_t>(byte)) != 0; });
    }
    auto strays = strays_at(text.size() - sizeof(block));
    for (std::size_t position = 0; position + sizeof(block) < text.size(); position += sizeof(block)) {
        strays |= strays_at(position);
    }
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), &strays, sizeof strays);
    return (halves[0] | halves[1]) == 0;
}

[[nodiscard]] inline bool is_residue(char byte) {
    return breaks_residue_rule(static_cast<std::uint8_t>(byte)) == 0;
}
[[nodiscard]] inline bool is_nucleotide(char residue) {
    return breaks_nucleotide_rule(static_cast<std::uint8_t>(residue)) == 0;
}
[[nodiscard]] inline bool all_residues(std::string_view text) {
    return none_of_bytes(text, breaks_residue_rule);
}
[[nodiscard]] inline bool all_nucleotides(std::string_view residues) {
    return none_of_bytes(residues, breaks_nucleotide_rule);
}

[[nodiscard]] constexpr char upper(char residue) {
    return residue >= 'a' ? static_cast<char>(residue - 'a' + 'A') : residue;
}

/// Of IUPAC codes, keeping their case.
[[nodiscard]] inline char complement(char code) {
    static constexpr std::array<char, 256> table = [] {
        constexpr std::string_view from = "ACGTURYKMBVDHacgturykmbvdh";
        constexpr std::string_view to = "TGCAAYRMKVBHDtgcaayrmkvbhd";
        std::array<char, 256> all{};
        for (std::size_t byte = 0; byte < all.size(); ++byte) {
            const std::size_t at = from.find(static_cast<char>(byte));
            all[byte] = at == std::string_view::npos ? static_cast<char>(byte) : to[at];
        }
        return all;
    }();
    return table[static_cast<unsigned char>(code)];
}

[[nodiscard]] inline std::string reverse_complement(std::string_view codes) {
    std::string other(codes.size(), ' ');
    std::transform(codes.rbegin(), codes.rend(), other.begin(), complement);
    return other;
}

[[nodiscard]] inline std::vector<std::string> split_words(std::string_view text) {
    std::istringstream in{std::string(text)};
    return {std::istream_iterator<std::string>(in), {}};
}

/// For names made of letters and digits.
[[nodiscard]] inline std::string upper_case(std::string_view name) {
    std::string changed(name);
    std::ranges::transform(changed, changed.begin(), upper);
    return changed;
}

}  // namespace swsearch::io
