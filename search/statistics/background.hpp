// The composition of ordinary proteins: Robinson and Robinson's, which BLAST also assumes.
#pragma once

#include <array>
#include <string_view>

namespace swsearch::background {

inline constexpr std::string_view amino_acids = "ARNDCQEGHILKMFPSTWYV";
inline constexpr std::array per_thousand{78, 51, 45, 54, 19, 43, 63, 74, 22, 51,
                                         90, 57, 22, 39, 52, 71, 58, 13, 32, 64};

}  // namespace swsearch::background
