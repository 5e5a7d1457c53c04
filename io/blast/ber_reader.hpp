// As much of ASN.1's Basic Encoding Rules as headers need. A value is a tag, a length and its contents. One that holds
// other values may leave its length open, as NCBI's do, and then ends with two zero bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "io/blast/stored_file.hpp"

namespace swsearch::io::blast {

/// Each call throws io::error for bytes that are not what it is asked for.
class ber_reader {
public:
    ber_reader(std::string_view bytes, std::string_view path)
        : next_(bytes.data()), limit_(bytes.data() + bytes.size()), path_(path) {}

    /// Whether the value that is being read holds another.
    [[nodiscard]] bool has_more() const { return next_ != limit_ && *next_ != 0; }
    [[nodiscard]] bool is_done() const { return next_ == limit_; }

    void sequence(auto read) { inside(sequence_tag, read); }
    void sequence_of(auto read_one) {
        sequence([&] {
            while (has_more()) {
                read_one();
            }
        });
    }
    /// Does nothing unless the field with this number is next.
    void field(unsigned number, auto read) {
        if (next_ != limit_ && static_cast<std::uint8_t>(*next_) == first_field_tag + number) {
            inside(first_field_tag + number, read);
        }
    }
    /// `read` gets the number of the alternative.
    void choice(auto read) {
        require(has_more());
        const unsigned tag = static_cast<std::uint8_t>(*next_);
        require(tag >= first_field_tag && tag < first_field_tag + long_tag);
        inside(tag, [&] { read(tag - first_field_tag); });
    }

    std::string_view text() {
        require(byte() == text_tag);
        return take(length(byte()));
    }
    std::int64_t integer() {
        // The second is NCBI's own tag for 64 bits.
        const unsigned tag = byte();
        require(tag == 0x02 || tag == 0x42);
        const std::string_view digits = take(byte());
        require(!digits.empty() && digits.size() <= 8);
        const std::size_t spare = 64 - 8 * digits.size();
        return static_cast<std::int64_t>(big_endian(digits) << spare) >> spare;
    }

    void require(bool holds) const {
        if (!holds) [[unlikely]] {
            refuse_damaged(path_, "a record's header is not valid");
        }
    }

private:
    static constexpr unsigned text_tag = 0x1a;
    static constexpr unsigned sequence_tag = 0x30;
    static constexpr unsigned first_field_tag = 0xa0;
    static constexpr unsigned long_tag = 0x1f;
    static constexpr unsigned open_length = 0x80;

    std::string_view take(std::uint64_t count) {
        require(std::cmp_less_equal(count, limit_ - next_));
        next_ += count;
        return {next_ - count, count};
    }
    unsigned byte() { return static_cast<std::uint8_t>(take(1).front()); }
    /// Takes this pair of bytes, if it is next.
    bool take_pair(unsigned first, unsigned second) {
        // A branch, unlike arithmetic, lets the processor run ahead.
        const std::array pair{static_cast<char>(first), static_cast<char>(second)};
        if (limit_ - next_ >= 2 && std::memcmp(next_, pair.data(), 2) == 0) [[likely]] {
            next_ += 2;
            return true;
        }
        return false;
    }
    std::uint64_t length(unsigned first) {
        if (first < open_length) {
            return first;
        }
        require(first > open_length && first <= open_length + 4);
        return big_endian(take(first - open_length));
    }

    /// What `read` leaves is passed over, so that later versions may add fields.
    void inside(unsigned tag, auto read) {
        const char* outer_limit = limit_;
        const bool is_open = take_pair(tag, open_length);
        if (!is_open) [[unlikely]] {
            *this = narrowed(*this, tag);
        }
        read();
        if (!is_open) [[unlikely]] {
            next_ = limit_;
            limit_ = outer_limit;
        } else if (!take_pair(0, 0)) [[unlikely]] {
            next_ = after_close(*this);
        }
    }

    // The rare cases are out of line, since `inside` is compiled for every field.

    [[gnu::noinline]] static ber_reader narrowed(ber_reader in, unsigned tag) {
        in.require(in.byte() == tag);
        return {in.take(in.length(in.byte())), in.path_};
    }

    [[gnu::noinline]] static const char* after_close(ber_reader in) {
        for (std::size_t depth = 1; depth > 0;) {
            if (in.take_pair(0, 0)) {
                --depth;
                continue;
            }
            const unsigned tag = in.byte();
            in.require(tag != 0 && (tag & long_tag) != long_tag);
            if (const unsigned first = in.byte(); first == open_length) {
                ++depth;
            } else {
                in.take(in.length(first));
            }
        }
        return in.next_;
    }

    const char* next_;
    const char* limit_;
    std::string_view path_;
};

}  // namespace swsearch::io::blast
