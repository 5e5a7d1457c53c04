// Whether an alignment has a word, or an equally good one does.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch {

[[nodiscard]] bool has_word(const profile& query, std::string_view target, const alignment& path, std::size_t word);

/// The best alignment that has a word, lies in the corridor, and has no hidden cell.
[[nodiscard]] std::optional<scored_alignment> best_with_word(const profile& query, std::string_view target,
                                                             std::size_t word, const cell_area& corridor,
                                                             std::span<const cell_area* const> hidden);

}  // namespace swsearch
