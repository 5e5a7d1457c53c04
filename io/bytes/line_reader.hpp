#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <future>
#include <string_view>
#include <vector>

#include "io/bytes/decompressor.hpp"

namespace swsearch::io {

/// UTF-8's, which Windows puts before the first line.
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Splits a file at LF, CRLF and CR, while another thread reads and decompresses the next block.
class line_reader {
public:
    /// A line up to this long always comes whole. A longer one may come in parts, which split no UTF-8 character.
    static constexpr std::size_t whole_line = std::size_t{1} << 12U;

    explicit line_reader(input_file& file);
    line_reader(const line_reader&) = delete;
    line_reader& operator=(const line_reader&) = delete;
    ~line_reader() { file_.abandon(); }

    /// Moves to the next line, or part of one. False at the end of the file.
    bool advance() {
        const auto* end = static_cast<const char*>(std::memchr(rest_.data(), '\n', rest_.size()));
        if (end == nullptr) [[unlikely]] {
            return advance_at_block_end();
        }
        take(end - rest_.data(), true);
        rest_.remove_prefix(1);
        return true;
    }

    /// What has been read beyond this line, with LF for each line end.
    [[nodiscard]] std::string_view ahead() const { return rest_; }
    /// Moves past whole lines of ahead(), each as long as this one.
    void pass_similar_lines(std::size_t count) {
        rest_.remove_prefix(count * (text_.size() + 1));
        line_number_ += count;
    }

    /// Valid until the next advance.
    [[nodiscard]] std::string_view text() const { return text_; }
    void skip(std::size_t bytes) { text_.remove_prefix(bytes); }
    /// Ends the line at a separator of that many bytes. What follows it is the next line.
    void break_line(std::size_t position, std::size_t bytes) {
        rest_ = {text_.data() + position + bytes, rest_.data() + rest_.size()};
        text_ = text_.substr(0, position);
        ends_line_ = true;
    }
    [[nodiscard]] bool ends_line() const { return ends_line_; }
    /// From 1.
    [[nodiscard]] std::uint64_t line_number() const { return line_number_; }

private:
    void take(std::size_t bytes, bool ends_line) {
        line_number_ += ends_line_ ? 1 : 0;
        ends_line_ = ends_line;
        text_ = rest_.substr(0, bytes);
        rest_.remove_prefix(bytes);
    }

    bool advance_at_block_end();
    void read_ahead();
    std::span<char> read_block(std::span<char> block);

    input_file& file_;
    decompressor source_;
    /// Each starts with room for the unfinished line of the block before.
    std::array<std::vector<char>, 2> buffers_;
    std::size_t filling_ = 0;
    std::size_t block_bytes_ = 128;  ///< it grows, so that a small file costs little
    bool after_carriage_return_ = false;
    std::future<std::span<char>> next_block_;
    std::string_view rest_ = "";  // NOLINT(readability-redundant-string-init): memchr needs a pointer
    std::string_view text_;
    std::uint64_t line_number_ = 0;
    bool ends_line_ = true;
};

}  // namespace swsearch::io
