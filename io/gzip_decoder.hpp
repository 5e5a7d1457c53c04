#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "io/bit_reader.hpp"
#include "io/inflater.hpp"
#include "io/input_file.hpp"

namespace swsearch::io {

/// Inflates one or more gzip members (RFC 1952) and checks their sums, and passes any other file through. Only zeros
/// may follow a member, or another member.
class gzip_decoder {
public:
    explicit gzip_decoder(input_file& file);

    /// Returns 0 only at the end.
    [[nodiscard]] std::size_t read(std::span<char> buffer);
    /// At the end: whether the last member held nothing, as in a whole BGZF file.
    [[nodiscard]] bool last_member_is_empty() const { return member_size_ == 0 && member_crc_ == 0; }

private:
    /// False at the end of the file.
    bool inflate_more();
    void read_header();
    void check_trailer();

    bit_reader input_;
    std::optional<inflater> inflater_;  ///< none if the file is not gzip
    std::span<const char> unread_;
    bool inside_member_ = false;
    std::uint32_t member_crc_ = 0;
    std::uint32_t member_size_ = 0;  ///< modulo 2^32, as the trailer has it
};

}  // namespace swsearch::io
