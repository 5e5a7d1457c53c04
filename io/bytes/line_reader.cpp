#include "io/bytes/line_reader.hpp"

#include <algorithm>

#include "io/background.hpp"

namespace swsearch::io {
namespace {

constexpr std::size_t largest_block = std::size_t{1} << 21U;

/// How many bytes at the end may be the start of a character that goes on in the next block.
std::size_t unfinished_character_bytes(std::string_view text) {
    for (std::size_t bytes = 1; bytes <= std::min<std::size_t>(3, text.size()); ++bytes) {
        if (static_cast<std::uint8_t>(text[text.size() - bytes]) >= 0xc0) {
            return bytes;
        }
    }
    return 0;
}

}  // namespace

line_reader::line_reader(input_file& file) : file_(file), source_(file) {
    read_ahead();
}

void line_reader::read_ahead() {
    filling_ = 1 - filling_;
    block_bytes_ = std::min(2 * block_bytes_, largest_block);
    next_block_ = in_background([this] {
        buffers_[filling_].resize(whole_line + block_bytes_);
        return read_block(std::span(buffers_[filling_]).subspan(whole_line));
    });
}

/// Turns every line end into LF. Returns an empty block only at the end of the file.
std::span<char> line_reader::read_block(std::span<char> block) {
    block = block.first(source_.read(block));
    if (!after_carriage_return_ && std::memchr(block.data(), '\r', block.size()) == nullptr) {
        return block;
    }
    std::size_t kept = 0;
    for (const char byte : block) {
        block[kept] = byte == '\r' ? '\n' : byte;
        kept += byte == '\n' && after_carriage_return_ ? 0 : 1;
        after_carriage_return_ = byte == '\r';
    }
    return block.first(kept);
}

bool line_reader::advance_at_block_end() {
    while (next_block_.valid() && rest_.size() < whole_line) {
        const std::span<char> block = next_block_.get();
        char* const start = block.data() - rest_.size();
        std::ranges::copy(rest_, start);
        rest_ = {start, rest_.size() + block.size()};
        if (!block.empty()) {
            read_ahead();
        }
        if (const std::size_t end = rest_.find('\n'); end != std::string_view::npos) {
            take(end, true);
            rest_.remove_prefix(1);
            return true;
        }
    }
    if (rest_.empty() && ends_line_) {
        return false;
    }
    const bool is_last = !next_block_.valid();
    take(rest_.size() - (is_last ? 0 : unfinished_character_bytes(rest_)), is_last);
    return true;
}

}  // namespace swsearch::io
