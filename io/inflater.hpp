// A streaming DEFLATE decoder (RFC 1951), which refuses what zlib refuses, in zlib's words.
//
// It is not a library because none fits. zlib inflates sequences at less than half this speed, libdeflate needs a whole
// member in memory, and Debian has no static ISA-L, while the program may need nothing but libc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/bit_reader.hpp"
#include "io/deflate_codes.hpp"

namespace swsearch::io {

class inflater {
public:
    explicit inflater(bit_reader& input);

    /// Begins a stream at the input's position. Its matches cannot reach into the stream before.
    void start();
    /// The next bytes, valid until the next call. Empty only at the end of the stream, which the input is then just
    /// past. Throws io::error for damaged or truncated data.
    [[nodiscard]] std::span<const char> next();

private:
    enum class state : std::uint8_t { between_blocks, stored_block, coded_block };

    void start_block();
    void copy_stored();
    void take_shortcuts();
    void take_symbol();

    bit_reader& input_;
    std::unique_ptr<deflate_codes> codes_;
    /// What matches may reach, and after it the bytes that next() returns.
    std::vector<char> window_;
    std::size_t filled_ = 0;
    std::size_t stored_left_ = 0;
    state state_ = state::between_blocks;
    bool last_block_ = false;
};

}  // namespace swsearch::io
