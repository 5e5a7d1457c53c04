#pragma once

#include <zlib.h>

#include <cstddef>
#include <span>
#include <vector>

#include "io/input_file.hpp"

namespace swsearch::io {

/// Inflates one or more gzip members, and passes any other file through. It drives inflate itself, because gzread
/// silently drops whatever follows the last member.
class gzip_decoder {
public:
    explicit gzip_decoder(input_file& file);
    gzip_decoder(const gzip_decoder&) = delete;
    gzip_decoder& operator=(const gzip_decoder&) = delete;
    ~gzip_decoder();

    /// Returns 0 only at the end.
    [[nodiscard]] std::size_t read(std::span<char> buffer);

private:
    /// Whether any input is left.
    bool refill();
    std::size_t inflate_into(std::span<char> buffer);

    input_file& file_;
    std::vector<char> input_;
    z_stream stream_{};
    bool compressed_ = false;
    bool inside_member_ = false;
};

}  // namespace swsearch::io
