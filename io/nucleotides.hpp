#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace swsearch::io {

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

}  // namespace swsearch::io
