#include "io/bytes/zstd_decoder.hpp"

#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>

#include "io/error.hpp"

namespace swsearch::io {

zstd_decoder::zstd_decoder(input_file& file)
    : file_(file), source_(file), input_(sizeof(std::uint32_t)), context_(nullptr, ZSTD_freeDCtx) {
    const std::size_t count = source_.read(input_);
    std::uint32_t start = 0;
    std::memcpy(&start, input_.data(), sizeof start);
    if (start == ZSTD_MAGICNUMBER || (start & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
        context_.reset(ZSTD_createDCtx());
        if (!context_) {
            throw std::bad_alloc();
        }
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
        input_.resize(ZSTD_DStreamInSize());
    }
    unread_ = std::span(input_).first(count);
}

std::size_t zstd_decoder::read(std::span<char> buffer) {
    if (!context_) {
        const std::size_t count = std::min(unread_.size(), buffer.size());
        std::copy_n(unread_.data(), count, buffer.data());
        unread_ = unread_.subspan(count);
        return count + source_.read(buffer.subspan(count));
    }
    ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
    while (out.pos < out.size) {
        if (unread_.empty()) {
            unread_ = std::span(input_).first(source_.read(input_));
        }
        if (unread_.empty() && !inside_frame_) {
            break;
        }
        ZSTD_inBuffer in{unread_.data(), unread_.size(), 0};
        const std::size_t before = out.pos;
        const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
        const bool failed = ZSTD_isError(status) != 0;
        if (failed || (status != 0 && unread_.empty() && out.pos == before)) {
            throw error(file_.name(), std::string("the compressed data is damaged or cut short: ") +
                                          (failed ? ZSTD_getErrorName(status) : "it ends inside a frame"));
        }
        unread_ = unread_.subspan(in.pos);
        inside_frame_ = status != 0;
    }
    return out.pos;
}

}  // namespace swsearch::io
