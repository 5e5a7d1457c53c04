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

[[nodiscard]] inline bool has_nucleotide_queries(search_mode mode) {
    return mode == search_mode::blastn || mode == search_mode::blastx;
}

[[nodiscard]] inline bool has_nucleotide_targets(search_mode mode) {
    return mode == search_mode::blastn || mode == search_mode::tblastn;
}

}  // namespace swsearch::io
