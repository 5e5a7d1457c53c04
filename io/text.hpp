// Small operations on ASCII text.
#pragma once

#include <algorithm>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "io/residues.hpp"

namespace swsearch::io {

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
