#include "io/inflater.hpp"

#include <algorithm>
#include <cstring>

namespace swsearch::io {
namespace {

constexpr std::size_t longest_distance = std::size_t{1} << 15U;
/// No symbol starts at or after this place in the window.
constexpr std::size_t window_limit = longest_distance + (std::size_t{1} << 17U);
/// Up to this size, a stream is decoded in less time than its shortcuts take to prepare.
constexpr std::size_t short_stream = 1024;
constexpr std::size_t copy_width = deflate_codes::copy_width;
/// Room after the limit for two literals, the longest match and the excess of its copy, so that none is ever split.
constexpr std::size_t overhang = 2 + 258 + copy_width;

/// Overwrites up to `copy_width` bytes after the match.
void copy_match(char* to, std::size_t distance, std::size_t length) {
    const char* from = to - distance;
    if (distance >= copy_width) {
        for (std::size_t at = 0; at < length; at += copy_width) {
            std::memcpy(to + at, from + at, copy_width);
        }
    } else if (distance == 1) {
        std::memset(to, *from, length);
    } else {
        for (std::size_t at = 0; at < length; ++at) {
            to[at] = from[at];
        }
    }
}

}  // namespace

inflater::inflater(bit_reader& input)
    : input_(input), codes_(std::make_unique<deflate_codes>()), window_(window_limit + overhang) {}

void inflater::start() {
    filled_ = 0;
    state_ = state::between_blocks;
    last_block_ = false;
}

std::span<const char> inflater::next() {
    if (filled_ >= window_limit) {
        std::memcpy(window_.data(), &window_[filled_ - longest_distance], longest_distance);
        filled_ = longest_distance;
    }
    const std::size_t first = filled_;
    while (filled_ < window_limit) {
        if (state_ == state::coded_block) {
            if (filled_ >= short_stream) {
                codes_->prepare_shortcuts();
                take_shortcuts();
            }
            if (filled_ < window_limit) {
                take_symbol();
            }
        } else if (state_ == state::stored_block) {
            copy_stored();
        } else if (last_block_) {
            break;
        } else {
            start_block();
        }
    }
    return {&window_[first], filled_ - first};
}

void inflater::start_block() {
    last_block_ = input_.take(1) != 0;
    state_ = state::coded_block;
    switch (input_.take(2)) {
        case 0: {
            input_.skip_to_byte();
            const std::uint32_t length_and_complement = input_.take(32);
            stored_left_ = length_and_complement & 0xffffU;
            if (stored_left_ != ~length_and_complement >> 16U) {
                input_.fail_damaged("invalid stored block lengths");
            }
            state_ = state::stored_block;
            break;
        }
        case 1:
            codes_->use_fixed(input_);
            break;
        case 2:
            codes_->read(input_);
            break;
        default:
            input_.fail_damaged("invalid block type");
    }
}

void inflater::copy_stored() {
    const std::size_t count = std::min(stored_left_, window_limit - filled_);
    if (input_.read({&window_[filled_], count}) != count) {
        input_.fail_cut_short();
    }
    filled_ += count;
    stored_left_ -= count;
    if (stored_left_ == 0) {
        state_ = state::between_blocks;
    }
}

/// The fast loop. In sequences, literals and short matches alternate in no order that a processor could predict, so
/// every step writes two literals and copies a match, and then keeps only what it really had. It stops before whatever
/// needs care: a rare code, a long or near match, an error, or the end of the block or of either buffer.
void inflater::take_shortcuts() {
    // Members would be loaded again after every store of a char.
    const deflate_codes& codes = *codes_;
    char* const window = window_.data();
    std::size_t filled = filled_;
    bit_reader::cursor in = input_.lend();
    const std::size_t in_limit = in.word_limit();

    // A step and its jump take at most 31 bits, so the next step is looked up in the rest while a new word loads.
    std::uint64_t bits = in.peek();
    while (in.position < in_limit && filled < window_limit) {
        const deflate_codes::step& step = codes.step_at(bits);
        const std::size_t step_size = codes.step_size(bits);
        bits = in.peek(step_size);
        const deflate_codes::jump& jump = codes.jump_at(step, bits);
        const std::size_t distance = jump.base + (bits >> jump.code_bits & jump.extra_mask);
        if (distance > filled) [[unlikely]] {
            break;
        }
        const std::size_t jump_size = codes.jump_size(step, bits);
        bits >>= jump_size;
        in.position += step_size + jump_size;
        const std::size_t match = filled + step.literal_count;
        const std::size_t length = step.length;
        std::memcpy(window + filled, step.literals.data(), step.literals.size());
        std::memcpy(window + match, window + match - distance, copy_width);
        filled = match + length;
    }
    input_.resume_at(in);
    filled_ = filled;
}

/// The careful path: one literal, match or end of block, with every check.
void inflater::take_symbol() {
    const unsigned symbol = codes_->literals_and_lengths().take(input_);
    if (symbol < end_of_block) {
        window_[filled_++] = static_cast<char>(symbol);
        return;
    }
    if (symbol == end_of_block) {
        state_ = state::between_blocks;
        return;
    }
    if (symbol >= literal_and_length_symbols) {
        input_.fail_damaged("invalid literal/length code");
    }
    const auto take_value = [this](value_range range) { return range.base + input_.take(range.extra_bits); };
    const std::size_t length = take_value(length_range(symbol));
    const unsigned distance_symbol = codes_->distances().take(input_);
    if (distance_symbol >= distance_symbols) {
        input_.fail_damaged("invalid distance code");
    }
    const std::size_t distance = take_value(distance_range(distance_symbol));
    if (distance > filled_) {
        input_.fail_damaged("invalid distance too far back");
    }
    copy_match(&window_[filled_], distance, length);
    filled_ += length;
}

}  // namespace swsearch::io
