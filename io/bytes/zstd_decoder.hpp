#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "io/bytes/gzip_decoder.hpp"
#include "io/bytes/input_file.hpp"

struct ZSTD_DCtx_s;

namespace swsearch::io {

/// Decodes zstd frames with any window, and passes through whatever else gzip_decoder delivers.
class zstd_decoder {
public:
    explicit zstd_decoder(input_file& file);

    /// Returns 0 only at the end.
    [[nodiscard]] std::size_t read(std::span<char> buffer);

private:
    input_file& file_;
    gzip_decoder source_;
    std::vector<char> input_;
    std::span<const char> unread_;
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;  ///< none if the file is not zstd
    bool inside_frame_ = false;
};

}  // namespace swsearch::io
