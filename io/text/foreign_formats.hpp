#pragma once

#include <string>
#include <string_view>

namespace swsearch::io {

/// Why a file that starts with this line cannot be read, if it is of a kind that can be named; else empty.
[[nodiscard]] std::string objection_to_format(std::string_view line);

}  // namespace swsearch::io
