// The Huffman codes of a DEFLATE block (RFC 1951, 3.2), as tables that the next bits of the input index.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "io/bit_reader.hpp"

namespace swsearch::io {

class huffman_code {
public:
    /// What the gaps of an incomplete code stand for.
    static constexpr unsigned no_symbol = 0xffff;

    struct alignas(4) entry {
        std::uint16_t symbol = no_symbol;  ///< or where the sub-table starts
        std::uint8_t bits = 1;
        bool has_sub_table = false;
    };

    struct codeword {
        unsigned symbol;
        unsigned bits;
        unsigned pattern;  ///< as it is in the input
    };

    /// Codes longer than `root_bits` take a second look-up.
    explicit huffman_code(unsigned root_bits) : root_bits_(root_bits) {}

    /// Takes each symbol's code length, from 0 (unused) to 15. False if the code is over-subscribed or incomplete,
    /// though it may be empty or, with `may_be_single`, one code of one bit.
    [[nodiscard]] bool assign(std::span<const std::uint8_t> lengths, bool may_be_single);

    [[nodiscard]] std::span<const codeword> codewords() const { return codewords_; }
    [[nodiscard]] entry find(std::uint64_t bits) const {
        const entry root = table_[bits & ((1U << root_bits_) - 1)];
        return root.has_sub_table ? table_[root.symbol + ((bits & ((1U << longest) - 1)) >> root_bits_)] : root;
    }
    [[nodiscard]] unsigned take(bit_reader& input) const {
        const entry found = find(input.peek());
        input.skip(found.bits);
        return found.symbol;
    }

private:
    static constexpr unsigned longest = 15;

    unsigned root_bits_;
    std::vector<entry> table_;
    std::vector<codeword> codewords_;
};

/// A length or a distance is the base of its symbol plus the number in the extra bits that follow.
struct value_range {
    unsigned base;
    unsigned extra_bits;
};

inline constexpr unsigned end_of_block = 256;
inline constexpr unsigned literal_and_length_symbols = 286;
inline constexpr unsigned distance_symbols = 30;

constexpr value_range length_range(unsigned symbol) {
    const unsigned rank = symbol - (end_of_block + 1);
    if (rank < 4 || rank == 28) {
        return {rank < 4 ? 3 + rank : 258, 0};
    }
    return {3 + ((4 + rank % 4) << (rank / 4 - 1)), rank / 4 - 1};
}

constexpr value_range distance_range(unsigned symbol) {
    if (symbol < 2) {
        return {1 + symbol, 0};
    }
    return {1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1};
}

/// Both codes of a block, and the shortcuts through them that the inflater's fast loop takes.
class deflate_codes {
public:
    static constexpr unsigned step_bits = 10;
    static constexpr unsigned jump_bits = 8;
    /// A match has a shortcut only if one copy of this width makes it: it is no longer, and no nearer.
    static constexpr unsigned copy_width = 16;

    /// Places in the table of jumps.
    static constexpr std::uint8_t no_shortcut = 0;
    static constexpr std::uint8_t no_match = 1;
    static constexpr std::uint8_t first_distance_code = 2;

    /// What the next `step_bits` hold in full: up to two literals, and then perhaps the length of a match.
    struct alignas(8) step {
        std::uint8_t bits = 0;
        std::uint8_t literal_count = 0;
        std::array<char, 2> literals{};
        std::uint8_t length = 0;
        std::uint8_t first_jump = no_shortcut;
        std::uint16_t jump_mask = 0;  ///< `jump_bits` ones if a distance follows
    };

    /// The distance after a step. By default it is further back than any window reaches: there is no shortcut.
    struct alignas(8) jump {
        std::uint8_t code_bits = 0;
        std::uint16_t extra_mask = 0;
        std::uint32_t base = std::uint32_t{1} << 31U;
    };

    void use_fixed(const bit_reader& input);
    /// Reads the code lengths at the start of a dynamic block.
    void read(bit_reader& input);

    [[nodiscard]] const huffman_code& literals_and_lengths() const { return literals_and_lengths_; }
    [[nodiscard]] const huffman_code& distances() const { return distances_; }

    /// The look-ups below need this after each change of codes.
    void prepare_shortcuts();
    [[nodiscard]] const step& step_at(std::uint64_t bits) const { return steps_[bits % steps_.size()]; }
    /// A step without a match gets a jump of no bits, so that it needs no branch of its own.
    [[nodiscard]] const jump& jump_at(const step& before, std::uint64_t bits) const {
        return jumps_[before.first_jump + (bits & before.jump_mask)];
    }

    /// How many bits each takes. The next look-up waits for them, so they have small tables of their own.
    [[nodiscard]] std::size_t step_size(std::uint64_t bits) const { return step_sizes_[bits % step_sizes_.size()]; }
    [[nodiscard]] std::size_t jump_size(const step& before, std::uint64_t bits) const {
        return jump_sizes_[bits % jump_sizes_.size()] & before.jump_mask;
    }

private:
    void assign(std::span<const std::uint8_t> lengths, std::size_t first_distance, const bit_reader& input);
    void find_steps();
    void find_jumps();

    huffman_code code_lengths_{7};
    huffman_code literals_and_lengths_{10};
    huffman_code distances_{9};
    std::array<step, 1U << step_bits> steps_;
    std::array<jump, first_distance_code + (1U << jump_bits)> jumps_;
    std::array<std::uint8_t, 1U << step_bits> step_sizes_{};
    std::array<std::uint8_t, 1U << jump_bits> jump_sizes_{};
    bool has_shortcuts_ = false;
    bool fixed_ = false;
};

}  // namespace swsearch::io
