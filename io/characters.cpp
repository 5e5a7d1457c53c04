#include "io/characters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace swsearch::io {
namespace {

using namespace std::string_view_literals;

bool is_among(character found, std::u32string_view codes) {
    return codes.find(found.code) != std::u32string_view::npos;
}

bool is_any_space(character found) {
    return (found.code >= 0x2000 && found.code <= 0x200a) ||
           is_among(found, U" \t\v\f\u00a0\u1680\u2028\u2029\u202f\u205f\u3000") ||
           (found.code == 0x85 && found.is_utf8());
}

/// Zero-width characters, the soft hyphen, and marks for the direction of writing.
bool is_invisible(character found) {
    const auto within = [&](char32_t first, char32_t last) { return found.code >= first && found.code <= last; };
    return within(0x200b, 0x200f) || within(0x202a, 0x202e) || within(0x2060, 0x2069) ||
           is_among(found, U"\u00ad\u034f\u061c\u180e\ufeff");
}

// Windows-1252 has its dashes and quotes where Latin-1 has control codes.
bool is_any_dash(character found) {
    return (found.code >= 0x2010 && found.code <= 0x2015) || is_among(found, U"\u2043\u2212\ufe58\ufe63\uff0d\x96\x97");
}

bool is_any_prime(character found) {
    return is_among(found, U"`\u00b4\u02b9\u02bc\u02c8\u02ca\u0374\u0384\u2018\u2019\u201b\u2032\u2035\uff07\x91\x92");
}

}  // namespace

character first_character(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const character lone{lead, 1};
    const std::size_t bytes = std::countl_one(lead);
    if (lead < 0xc2 || lead > 0xf4 || bytes > text.size()) {
        return lone;
    }
    char32_t code = lead & (0x7fU >> bytes);
    for (const char byte : text.substr(1, bytes - 1)) {
        if ((byte & 0xc0) != 0x80) {
            return lone;
        }
        code = code << 6U | (byte & 0x3f);
    }
    const bool overlong = bytes > 2 && code < (bytes == 3 ? 0x800U : 0x10000U);
    return overlong || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? lone : character{code, bytes};
}

std::string_view unindented(std::string_view text) {
    while (!text.empty() && (text.front() <= ' ' || text.front() > '~')) {
        const character next = text.front() == ' ' ? character{' ', 1} : first_character(text);
        if (next.code != ' ' && !is_any_space(next) && !is_invisible(next)) {
            break;
        }
        text.remove_prefix(next.bytes);
    }
    return text;
}

std::string plain_text(std::string_view text) {
    if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~' && byte != '`'; })) {
        return std::string(text);
    }
    std::string plain;
    while (!text.empty()) {
        const character next = first_character(text);
        if (is_any_space(next)) {
            plain += ' ';
        } else if (is_any_dash(next)) {
            plain += '-';
        } else if (is_any_prime(next)) {
            plain += '\'';
        } else if (!is_invisible(next)) {
            plain += text.substr(0, next.bytes);
        }
        text.remove_prefix(next.bytes);
    }
    return plain;
}

std::string plain_header(std::string_view header) {
    std::string spaced(header);
    std::ranges::replace(spaced, '\x01', ' ');
    std::string plain;
    std::size_t visible_end = 0;
    bool in_id = true;
    bool after_utf8 = true;
    for (std::string_view rest = unindented(spaced); !rest.empty();) {
        const character next = first_character(rest);
        // In other encodings, such as Shift JIS, the byte of Latin-1's space can be the second half of a letter.
        const bool is_whole = next.is_utf8() || after_utf8;
        if (in_id && is_whole && is_any_space(next)) {
            in_id = false;
            plain.resize(visible_end);
            plain += next.code < 0x80 ? rest.front() : ' ';
        } else {
            plain += rest.substr(0, next.bytes);
        }
        if (!is_whole || !(is_any_space(next) || is_invisible(next))) {
            visible_end = plain.size();
        }
        after_utf8 = next.is_utf8();
        rest.remove_prefix(next.bytes);
    }
    plain.resize(visible_end);
    return plain;
}

std::size_t find_line_separator(std::string_view text) {
    constexpr auto start = "\xe2\x80"sv;
    std::size_t at = text.find(start);
    while (at != std::string_view::npos && !is_among(first_character(text.substr(at)), U"\u2028\u2029")) {
        at = text.find(start, at + 1);
    }
    return at;
}

std::string printable(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown;
    for (std::size_t count = 0; count < longest && !text.empty(); ++count) {
        const character next = first_character(text);
        const bool is_control = next.code < ' ' || (next.code > '~' && next.code < 0xa0);
        if (next.is_utf8() && !is_control && !is_invisible(next)) {
            shown += text.substr(0, next.bytes);
        } else if (next.bytes == 1) {
            shown += fmt::format("\\x{:02x}", std::uint32_t{next.code});
        } else {
            shown += fmt::format("\\u{:04x}", std::uint32_t{next.code});
        }
        text.remove_prefix(next.bytes);
    }
    return text.empty() ? shown : shown + "...";
}

std::string describe_character(std::string_view text) {
    const character found = first_character(text);
    const std::string quoted = fmt::format("'{}'", printable(text.substr(0, found.bytes)));
    return found.bytes == 1 ? quoted : fmt::format("{} (U+{:04X})", quoted, std::uint32_t{found.code});
}

}  // namespace swsearch::io
