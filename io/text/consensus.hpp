#pragma once

#include <span>
#include <string>
#include <string_view>

namespace swsearch::io {

/// A row that has a residue in just the columns that belong to a family: the first row's, or where that has none, the
/// commonest. Those columns are the ones that `marks` has no gap in or, if it is empty, that half of the rows fill.
/// There is at least one row, and all are as long as any marks.
[[nodiscard]] std::string consensus_of(std::span<const std::string_view> rows, std::string_view marks);

}  // namespace swsearch::io
