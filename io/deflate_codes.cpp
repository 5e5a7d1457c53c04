#include "io/deflate_codes.hpp"

#include <algorithm>
#include <utility>

namespace swsearch::io {
namespace {

/// Codes are stored with their highest bit first, unlike everything else.
unsigned reversed(unsigned code, unsigned bits) {
    code = (code & 0x5555U) << 1U | (code >> 1U & 0x5555U);
    code = (code & 0x3333U) << 2U | (code >> 2U & 0x3333U);
    code = (code & 0x0f0fU) << 4U | (code >> 4U & 0x0f0fU);
    code = (code & 0x00ffU) << 8U | code >> 8U;
    return code >> (16 - bits);
}

/// Sets every entry whose index has `pattern` in its lowest `bits`.
template <typename Entry>
void fill_matching(std::span<Entry> table, unsigned pattern, unsigned bits, Entry entry) {
    for (std::size_t at = pattern; at < table.size(); at += std::size_t{1} << bits) {
        std::memcpy(&table[at], &entry, sizeof entry);  // An assignment would store field by field.
    }
}

}  // namespace

bool huffman_code::assign(std::span<const std::uint8_t> lengths, bool may_be_single) {
    std::array<unsigned, longest + 1> counts{};
    for (const unsigned bits : lengths) {
        ++counts[bits];
    }
    std::array<unsigned, longest + 1> next_code{};
    unsigned covered = 0;  // of the patterns of the longest length
    for (unsigned bits = 1; bits <= longest; ++bits) {
        next_code[bits] = 2 * covered;
        covered = next_code[bits] + counts[bits];
    }
    const bool single = counts[1] == 1 && counts[0] + 1 == lengths.size();
    if (covered != 1U << longest && covered != 0 && !(single && may_be_single)) {
        return false;
    }

    const unsigned root_size = 1U << root_bits_;
    const unsigned sub_size = 1U << (longest - root_bits_);
    table_.assign(root_size, {});
    codewords_.clear();
    for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
        const std::uint8_t bits = lengths[symbol];
        if (bits == 0) {
            continue;
        }
        const unsigned code = reversed(next_code[bits]++, bits);
        codewords_.push_back({static_cast<unsigned>(symbol), bits, code});
        const entry found{.symbol = static_cast<std::uint16_t>(symbol), .bits = bits};
        if (bits <= root_bits_) {
            fill_matching({table_.data(), root_size}, code, bits, found);
            continue;
        }
        const unsigned root = code % root_size;
        if (!table_[root].has_sub_table) {
            table_[root] = {.symbol = static_cast<std::uint16_t>(table_.size()), .has_sub_table = true};
            table_.resize(table_.size() + sub_size);
        }
        fill_matching({&table_[table_[root].symbol], sub_size}, code >> root_bits_, bits - root_bits_, found);
    }
    return true;
}

void deflate_codes::use_fixed(const bit_reader& input) {
    if (fixed_) {
        return;
    }
    // Each code has two symbols that only make it complete.
    constexpr std::size_t first_distance = literal_and_length_symbols + 2;
    std::array<std::uint8_t, first_distance + distance_symbols + 2> lengths{};
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < first_distance ? 8 : 5;
    }
    assign(lengths, first_distance, input);
    fixed_ = true;
}

void deflate_codes::read(bit_reader& input) {
    const std::uint32_t counts = input.take(14);
    const std::size_t first_distance = 257 + counts % 32;
    const std::size_t total = first_distance + 1 + counts / 32 % 32;
    if (first_distance > literal_and_length_symbols || total - first_distance > distance_symbols) {
        input.fail_damaged("too many length or distance symbols");
    }

    constexpr std::array order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    std::array<std::uint8_t, order.size()> lengths_of_lengths{};
    for (const int symbol : std::span(order).first(4 + counts / 1024)) {
        lengths_of_lengths[symbol] = input.take(3);
    }
    if (!code_lengths_.assign(lengths_of_lengths, false)) {
        input.fail_damaged("invalid code lengths set");
    }

    std::array<std::uint8_t, literal_and_length_symbols + distance_symbols> lengths{};
    for (std::size_t at = 0; at < total;) {
        const unsigned symbol = code_lengths_.take(input);
        if (symbol < 16 || symbol == huffman_code::no_symbol) {
            lengths[at++] = symbol < 16 ? symbol : 0;
            continue;
        }
        // 16 repeats the last length, and 17 and 18 repeat zero.
        const std::size_t count = symbol == 18 ? 11 + input.take(7) : 3 + input.take(symbol == 16 ? 2 : 3);
        if ((symbol == 16 && at == 0) || at + count > total) {
            input.fail_damaged("invalid bit length repeat");
        }
        std::fill_n(&lengths[at], count, symbol == 16 ? lengths[at - 1] : 0);
        at += count;
    }
    assign(std::span(lengths).first(total), first_distance, input);
    fixed_ = false;
}

void deflate_codes::assign(std::span<const std::uint8_t> lengths, std::size_t first_distance, const bit_reader& input) {
    if (lengths[end_of_block] == 0) {
        input.fail_damaged("invalid code -- missing end-of-block");
    }
    if (!literals_and_lengths_.assign(lengths.first(first_distance), true)) {
        input.fail_damaged("invalid literal/lengths set");
    }
    if (!distances_.assign(lengths.subspan(first_distance), true)) {
        input.fail_damaged("invalid distances set");
    }
    has_shortcuts_ = false;
}

void deflate_codes::prepare_shortcuts() {
    if (!std::exchange(has_shortcuts_, true)) {
        find_steps();
        find_jumps();
    }
}

void deflate_codes::find_steps() {
    // The codewords that a step may hold, a length once for each value of its extra bits, and the shortest first.
    struct part {
        unsigned bits;
        unsigned pattern;
        unsigned length;  ///< 0 for a literal
        char literal;
    };
    std::vector<part> parts;
    for (const auto& [symbol, bits, pattern] : literals_and_lengths_.codewords()) {
        if (symbol < end_of_block && bits <= step_bits) {
            parts.push_back({bits, pattern, 0, static_cast<char>(symbol)});
        } else if (symbol > end_of_block && symbol < literal_and_length_symbols) {
            const auto [base, extra_bits] = length_range(symbol);
            for (unsigned extra = 0; extra < 1U << extra_bits && base + extra <= copy_width; ++extra) {
                parts.push_back({bits + extra_bits, pattern | extra << bits, base + extra, 0});
            }
        }
    }
    std::ranges::sort(parts, {}, &part::bits);

    // Each step of literals is continued in every way that fits. Longer steps come later, and overwrite it.
    steps_.fill({});
    std::vector<std::pair<unsigned, step>> unfinished(1);
    for (std::size_t i = 0; i < unfinished.size(); ++i) {
        const auto [first_pattern, first] = unfinished[i];
        for (const part& added : parts) {
            if (first.bits + added.bits > step_bits) {
                break;
            }
            const unsigned pattern = first_pattern | added.pattern << first.bits;
            step longer = first;
            longer.bits += added.bits;
            if (added.length != 0) {
                longer.length = added.length;
                longer.first_jump = first_distance_code;
                longer.jump_mask = (1U << jump_bits) - 1;
            } else if (first.literal_count < first.literals.size()) {
                longer.literals[longer.literal_count++] = added.literal;
                longer.first_jump = no_match;
                unfinished.emplace_back(pattern, longer);
            } else {
                continue;
            }
            fill_matching<step>(steps_, pattern, longer.bits, longer);
        }
    }
    std::ranges::transform(steps_, step_sizes_.begin(), &step::bits);
}

void deflate_codes::find_jumps() {
    jumps_.fill({});
    // A step without a match copies bytes that nothing keeps. From nearer, they would wait for the latest stores.
    jumps_[no_match].base = 256;
    for (const auto& [symbol, bits, pattern] : distances_.codewords()) {
        if (symbol < distance_symbols && bits <= jump_bits && distance_range(symbol).base >= copy_width) {
            const auto [base, extra_bits] = distance_range(symbol);
            jump found;
            found.code_bits = bits;
            found.extra_mask = (1U << extra_bits) - 1;
            found.base = base;
            fill_matching<std::uint8_t>(jump_sizes_, pattern, bits, bits + extra_bits);
            fill_matching(std::span(jumps_).subspan(first_distance_code), pattern, bits, found);
        }
    }
}

}  // namespace swsearch::io
