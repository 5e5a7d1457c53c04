// Which bytes are residues.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace swsearch::io {

[[nodiscard]] constexpr bool is_residue(char byte) {
    return static_cast<std::uint8_t>((byte | 0x20) - 'a') < 26 || byte == '*';
}

/// Sixteen bytes at a time: this decides how fast FASTA is read.
[[nodiscard]] inline bool all_residues(std::string_view text) {
    using block = std::uint8_t __attribute__((vector_size(16)));
    const auto strays_at = [text](std::size_t position) {
        block bytes;
        std::memcpy(&bytes, text.data() + position, sizeof bytes);
        return ((bytes | 0x20) - 'a' >= 26) & (bytes != '*');
    };
    if (text.size() < sizeof(block)) {
        bool all = true;
        for (const char byte : text) {
            all &= is_residue(byte);
        }
        return all;
    }
    auto strays = strays_at(text.size() - sizeof(block));
    for (std::size_t position = 0; position + sizeof(block) < text.size(); position += sizeof(block)) {
        strays |= strays_at(position);
    }
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), &strays, sizeof strays);
    return (halves[0] | halves[1]) == 0;
}

}  // namespace swsearch::io
