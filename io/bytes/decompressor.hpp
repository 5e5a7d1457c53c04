#pragma once

#include <memory>
#include <vector>

#include "io/bytes/input_file.hpp"

namespace swsearch::io {

/// The contents of a plain, gzip, bzip2, xz or zstd file, also of one that was compressed again.
class decompressor {
public:
    explicit decompressor(input_file& file);

    /// Fills `buffer`, or as much of it as is left. Throws io::error for damaged or truncated data.
    [[nodiscard]] std::size_t read(std::span<char> buffer) { return outermost_->read(buffer); }
    /// At the end: whether the file was gzip whose last member held nothing, as in a whole BGZF file.
    [[nodiscard]] bool ends_with_empty_member() const { return ends_with_empty_member_; }

private:
    std::vector<std::unique_ptr<byte_source>> decoders_;  ///< each reads the one before, and the first the file
    byte_source* outermost_;
    bool ends_with_empty_member_ = false;
};

}  // namespace swsearch::io
