#include "io/gzip_decoder.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "io/error.hpp"

namespace swsearch::io {

gzip_decoder::gzip_decoder(input_file& file) : file_(file), input_(std::size_t{1} << 17U) {
    refill();
    compressed_ = std::string_view(input_.data(), stream_.avail_in).starts_with("\x1f\x8b");
    constexpr int gzip_only = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) {
        throw std::bad_alloc();
    }
}

gzip_decoder::~gzip_decoder() {
    inflateEnd(&stream_);
}

bool gzip_decoder::refill() {
    if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = static_cast<uInt>(file_.read(input_));
    }
    return stream_.avail_in != 0;
}

std::size_t gzip_decoder::read(std::span<char> buffer) {
    if (compressed_) {
        return inflate_into(buffer);
    }
    const auto held = static_cast<uInt>(std::min<std::size_t>(stream_.avail_in, buffer.size()));
    std::memcpy(buffer.data(), stream_.next_in, held);
    stream_.next_in += held;
    stream_.avail_in -= held;
    return held + file_.read(buffer.subspan(held));
}

std::size_t gzip_decoder::inflate_into(std::span<char> buffer) {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = static_cast<uInt>(buffer.size());
    while (stream_.avail_out != 0 && (refill() || inside_member_)) {
        // Tapes and some archivers pad with zeros.
        if (!inside_member_ && *stream_.next_in == 0) {
            ++stream_.next_in;
            --stream_.avail_in;
            continue;
        }
        const int status = inflate(&stream_, Z_NO_FLUSH);
        inside_member_ = status != Z_STREAM_END;
        if (status == Z_STREAM_END) {
            inflateReset(&stream_);
        } else if (status == Z_BUF_ERROR) {
            throw error(file_.name(), "the gzip data is cut short, or something else follows it");
        } else if (status != Z_OK) {
            throw error(file_.name(), std::string("the gzip data is damaged, or something else follows it: ") +
                                          (stream_.msg != nullptr ? stream_.msg : zError(status)));
        }
    }
    return buffer.size() - stream_.avail_out;
}

}  // namespace swsearch::io
