#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace swsearch::io {

/// A gzip file as bits, the lowest of each byte first. Moving past its end throws io::error.
class bit_reader {
public:
    /// What is buffered, for a loop that cannot afford a check at every move. Positions count bits.
    struct cursor {
        /// The next 57 bits or more, less the first `skipped` of them.
        [[nodiscard]] std::uint64_t peek(unsigned skipped = 0) const {
            static_assert(std::endian::native == std::endian::little);
            std::uint64_t word = 0;
            std::memcpy(&word, bytes + position / 8, sizeof word);
            return word >> (position % 8 + skipped);
        }
        /// Before this position, all that peek() returns is from the file.
        [[nodiscard]] std::size_t word_limit() const { return end < 64 ? 0 : end - 64; }

        const char* bytes = nullptr;
        std::size_t position = 0;
        std::size_t end = 0;
    };

    explicit bit_reader(input_file& file);
    bit_reader(const bit_reader&) = delete;
    bit_reader& operator=(const bit_reader&) = delete;

    /// The next 57 bits or more, with zeros after the end of the file.
    [[nodiscard]] std::uint64_t peek() {
        if (at_.position >= at_.word_limit()) [[unlikely]] {
            refill();
        }
        return at_.peek();
    }
    /// Moves past bits that peek() has shown.
    void skip(unsigned count) {
        if (at_.position + count > at_.end) [[unlikely]] {
            fail_cut_short();
        }
        at_.position += count;
    }
    /// Up to 32 bits.
    std::uint32_t take(unsigned count) {
        const std::uint64_t bits = peek();
        skip(count);
        return bits & ((std::uint64_t{1} << count) - 1);
    }
    void skip_to_byte() { skip(-at_.position % 8); }
    [[nodiscard]] bool at_end();
    /// Fills `buffer`, or as much of it as the file has left. The position must be at the start of a byte.
    [[nodiscard]] std::size_t read(std::span<char> buffer);

    [[nodiscard]] cursor lend() const { return at_; }
    void resume_at(const cursor& moved) { at_.position = moved.position; }

    [[noreturn]] void fail_cut_short() const;
    [[noreturn]] void fail_damaged(std::string_view cause) const;

private:
    void refill();

    input_file& file_;
    std::vector<char> buffer_;
    cursor at_;
};

}  // namespace swsearch::io
