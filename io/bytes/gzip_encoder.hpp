#pragma once

#include <zlib.h>

#include <array>
#include <new>
#include <string>
#include <string_view>

namespace swsearch::io {

class gzip_encoder {
public:
    /// The fastest level, since a search can write faster than the others compress.
    gzip_encoder() {
        constexpr int gzip_wrapper = 16;
        if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_wrapper, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    gzip_encoder(const gzip_encoder&) = delete;
    gzip_encoder& operator=(const gzip_encoder&) = delete;
    ~gzip_encoder() { deflateEnd(&stream_); }

    /// Takes less than 4 GB at a time. The result is valid until the next call.
    [[nodiscard]] std::string_view compress(std::string_view bytes, bool last) {
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
        stream_.avail_in = static_cast<uInt>(bytes.size());
        packed_.clear();
        do {
            stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
            stream_.avail_out = static_cast<uInt>(block_.size());
            deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
            packed_.append(block_.data(), block_.size() - stream_.avail_out);
        } while (stream_.avail_out == 0);
        return packed_;
    }

private:
    z_stream stream_{};
    std::array<char, 1U << 16U> block_{};
    std::string packed_;
};

}  // namespace swsearch::io
