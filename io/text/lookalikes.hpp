// Letters that stand where residues should, but are none: prose, placeholders, and the marks of order forms.
// All text here has been through plain_text.
#pragma once

#include <cstddef>
#include <string_view>

namespace swsearch::io {

/// The list has a space before and after each word.
[[nodiscard]] bool is_listed(std::string_view word, std::string_view list);

/// HH-suite writes secondary structure and its confidence as if they were sequences.
[[nodiscard]] bool is_annotation(std::string_view header);

/// Whether the line has a run of letters that can be no word.
[[nodiscard]] bool has_run_of_residues(std::string_view line);

/// Whether the line is words, such as "Sequence unavailable", and not residues in blocks.
[[nodiscard]] bool is_prose(std::string_view line);

/// Whether this, as the whole of a record's text, says that the sequence is missing: "None", "N/A".
[[nodiscard]] bool is_placeholder(std::string_view text);
inline constexpr std::size_t longest_placeholder = 20;

/// The stricter test for a file without a header: residues in one run or in blocks, and perhaps their positions.
[[nodiscard]] bool is_bare_sequence(std::string_view line);

/// Whether the residues spell "MetLysVal" or the like, in any case.
[[nodiscard]] bool is_three_letter_code(std::string_view residues);

/// Without the 5'- that it starts with and the -3' that it ends with.
[[nodiscard]] std::string_view without_end_marks(std::string_view line);

/// The part of a short record's text that is a label (FAM-, -MGB, -NH2) or marks the backbone (A*C*G, rArCrG).
/// Empty if there is none.
[[nodiscard]] std::string_view find_oligo_mark(std::string_view text);
inline constexpr std::size_t longest_oligo = 300;

/// The mark in brackets or slashes that the text starts with, such as [FAM] or /56-FAM/. Empty if there is none.
[[nodiscard]] std::string_view bracketed_mark(std::string_view text);

}  // namespace swsearch::io
