#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "io/bytes/input_file.hpp"

struct inflate_state;

namespace swsearch::io {

/// Inflates one or more gzip members (RFC 1952) with ISA-L and checks their sums, and passes any other file through.
/// Only zeros may follow a member, or another member.
class gzip_decoder {
public:
    explicit gzip_decoder(input_file& file);
    gzip_decoder(const gzip_decoder&) = delete;
    gzip_decoder& operator=(const gzip_decoder&) = delete;
    ~gzip_decoder();

    /// Returns 0 only at the end.
    [[nodiscard]] std::size_t read(std::span<char> buffer);
    /// At the end: whether the last member held nothing, as in a whole BGZF file.
    [[nodiscard]] bool last_member_is_empty() const { return member_bytes_ == 0; }

private:
    /// Adds to the input that ISA-L has not taken. False at the end of the file.
    bool read_more();
    /// False at the end of the file.
    bool start_member();
    void require_ok(int status) const;

    input_file& file_;
    std::unique_ptr<inflate_state> state_;  ///< null if the file is not gzip
    std::vector<char> input_;
    bool inside_member_ = false;
    std::size_t member_bytes_ = 0;
};

}  // namespace swsearch::io
