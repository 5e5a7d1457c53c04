#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace swsearch::io {

enum class search_mode : std::uint8_t { blastp, blastn, blastx, tblastn };

[[nodiscard]] inline std::string_view name_of(search_mode mode) {
    return std::array{"blastp", "blastn", "blastx", "tblastn"}[static_cast<std::size_t>(mode)];
}

}  // namespace swsearch::io
