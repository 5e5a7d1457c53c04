// The characters beyond ASCII that come with text pasted from documents, and how messages show them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace swsearch::io {

struct character {
    char32_t code;
    std::size_t bytes;

    /// False for a byte that is not part of UTF-8. Its code is then the byte, as in Latin-1.
    [[nodiscard]] bool is_utf8() const { return code < 0x80 || bytes > 1; }
};

/// `text` must not be empty.
[[nodiscard]] character first_character(std::string_view text);

/// Without the spaces and invisible characters that it starts with.
[[nodiscard]] std::string_view unindented(std::string_view text);

/// With ASCII's spaces, dashes and primes for all others, and without invisible characters.
[[nodiscard]] std::string plain_text(std::string_view text);

/// Turns Ctrl-A and any kind of space after the ID into ' ', and trims spaces of any kind from the ends.
[[nodiscard]] std::string plain_header(std::string_view header);

/// Unicode's line and paragraph separators, which both take this many bytes.
inline constexpr std::size_t line_separator_bytes = 3;
[[nodiscard]] std::size_t find_line_separator(std::string_view text);

/// For messages: short, and safe on a terminal.
[[nodiscard]] std::string printable(std::string_view text);
/// The first character in quotes, and its code point if it is not ASCII.
[[nodiscard]] std::string describe_character(std::string_view text);

}  // namespace swsearch::io
