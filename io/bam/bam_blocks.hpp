// BGZF, the compression of BAM: gzip members of at most 64 KiB that state their own size.
#pragma once

#include <string>
#include <string_view>

namespace swsearch::io {

/// The empty block that ends a file.
inline constexpr std::string_view bgzf_end{"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\x03\0\0\0\0\0\0\0\0\0",
                                           28};

/// Appends `bytes` as whole blocks. May be called from many threads.
void append_bgzf(std::string& out, std::string_view bytes);

/// Appends the lowest `count` bytes of a number, little-endian.
inline void append_little_endian(std::string& out, std::size_t number, unsigned count) {
    for (unsigned byte = 0; byte < count; ++byte) {
        out += static_cast<char>(number >> 8 * byte);
    }
}

}  // namespace swsearch::io
