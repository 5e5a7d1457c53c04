// ISA-L takes gzip, whose checksum libarchive ignores, and libzstd takes zstd, whose window libarchive limits.
#include "io/bytes/decompressor.hpp"

#include <archive.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <new>

#include "io/error.hpp"

namespace swsearch::io {
namespace {

constexpr std::size_t compressed_block_bytes = std::size_t{1} << 18U;

[[noreturn]] void refuse_compressed(const byte_source& source, const char* cause) {
    throw error(source.name(), std::string("the compressed data is damaged or cut short: ") + cause);
}

/// One or more members (RFC 1952). Only zeros may follow a member, or another member.
class gzip_decoder final : public byte_source {
public:
    gzip_decoder(byte_source& source, bool& is_member_empty)
        : byte_source(source.name()), source_(source), is_member_empty_(is_member_empty) {
        isal_inflate_init(&state_);
        state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    }

private:
    std::size_t produce(std::span<char> buffer) override {
        state_.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
        const std::size_t room = state_.avail_out = std::min<std::size_t>(buffer.size(), INT32_MAX);
        while (state_.avail_out == room && (inside_member_ || start_member())) {
            require_ok(isal_inflate(&state_));
            is_member_empty_ = is_member_empty_ && state_.avail_out == room;
            inside_member_ = state_.block_state != ISAL_BLOCK_FINISH;
            if (inside_member_ && state_.avail_out == room && !read_more()) {
                require_ok(ISAL_END_INPUT);
            }
        }
        return room - state_.avail_out;
    }

    /// Adds to the input that ISA-L has not taken. False at the end of the source.
    bool read_more() {
        std::memmove(input_.data(), state_.next_in, state_.avail_in);
        const std::size_t added = source_.read(std::span(input_).subspan(state_.avail_in));
        state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
        state_.avail_in += added;
        return added > 0;
    }

    /// False at the end of the source.
    bool start_member() {
        // Tapes and some archivers pad with zeros.
        for (; (state_.avail_in > 0 || read_more()) && *state_.next_in == 0; ++state_.next_in) {
            --state_.avail_in;
        }
        // ISA-L 2.30 miscounts the checksum of a header that it gets in parts.
        constexpr std::size_t usual_header_bytes = 4096;
        if (state_.avail_in < usual_header_bytes && !read_more() && state_.avail_in == 0) {
            if (is_blocked_ && !is_member_empty_) {
                throw error(name(), "the bgzip data is cut short: it lacks its end-of-file block");
            }
            return false;
        }
        // Each member that bgzip writes starts its extra field with these letters.
        const std::string_view start(reinterpret_cast<const char*>(state_.next_in), state_.avail_in);
        is_blocked_ = start.size() >= 14 && (start[3] & 4) != 0 && start.substr(12, 2) == "BC";
        isal_inflate_reset(&state_);
        isal_gzip_header header{};
        int status = ISAL_END_INPUT;
        while ((status = isal_read_gzip_header(&state_, &header)) == ISAL_END_INPUT && read_more()) {
        }
        require_ok(status);
        state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
        is_member_empty_ = true;
        return true;
    }

    void require_ok(int status) const {
        if (status == ISAL_END_INPUT) {
            throw error(name(), "the gzip data is cut short, or something else follows it");
        }
        if (status != ISAL_DECOMP_OK) {
            const char* cause = status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check"
                                : status == ISAL_INVALID_WRAPPER  ? "incorrect header check"
                                                                  : "invalid codes";
            throw error(name(), std::string("the gzip data is damaged, or something else follows it: ") + cause);
        }
    }

    byte_source& source_;
    bool& is_member_empty_;
    std::vector<char> input_ = std::vector<char>(compressed_block_bytes);
    inflate_state state_{};
    bool inside_member_ = false;
    bool is_blocked_ = false;  ///< the latest member
};

class zstd_decoder final : public byte_source {
public:
    explicit zstd_decoder(byte_source& source) : byte_source(source.name()), source_(source) {
        if (!context_) {
            throw std::bad_alloc();
        }
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

private:
    std::size_t produce(std::span<char> buffer) override {
        ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
        while (out.pos == 0) {
            if (in_.pos == in_.size) {
                in_ = {input_.data(), source_.read(input_), 0};
            }
            if (in_.size == 0 && !inside_frame_) {
                break;
            }
            const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in_);
            if (const bool failed = ZSTD_isError(status) != 0; failed || (status != 0 && in_.size + out.pos == 0)) {
                refuse_compressed(*this, failed ? ZSTD_getErrorName(status) : "it ends inside a frame");
            }
            inside_frame_ = status != 0;
        }
        return out.pos;
    }

    byte_source& source_;
    std::vector<char> input_ = std::vector<char>(compressed_block_bytes);
    ZSTD_inBuffer in_{};
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    bool inside_frame_ = false;
};

/// bzip2 and xz.
class archive_decoder final : public byte_source {
public:
    explicit archive_decoder(byte_source& source) : byte_source(source.name()), source_(source) {
        if (!reader_) {
            throw std::bad_alloc();
        }
        archive_read_support_filter_bzip2(reader_.get());
        archive_read_support_filter_xz(reader_.get());
        archive_read_support_format_raw(reader_.get());
        archive_read_support_format_empty(reader_.get());
        require(archive_read_open(reader_.get(), this, nullptr, feed, nullptr) == ARCHIVE_OK);
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(reader_.get(), &entry);
        is_empty_ = status == ARCHIVE_EOF;
        require(status == ARCHIVE_OK || is_empty_);
    }

private:
    std::size_t produce(std::span<char> buffer) override {
        const la_ssize_t count = is_empty_ ? 0 : archive_read_data(reader_.get(), buffer.data(), buffer.size());
        require(count >= 0);
        // The bzip2 filter stops without a word at anything that is not another stream.
        if (count == 0 && !is_empty_ && archive_filter_bytes(reader_.get(), -1) != fed_) {
            throw error(name(), "something else follows the compressed data");
        }
        return count;
    }

    static ssize_t feed(archive* /*reader*/, void* self, const void** data) {
        auto& own = *static_cast<archive_decoder*>(self);
        try {
            const auto count = static_cast<ssize_t>(own.source_.read(own.input_));
            own.fed_ += count;
            *data = own.input_.data();
            return count;
        } catch (...) {
            own.feed_error_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    void require(bool succeeded) const {
        if (feed_error_) {
            std::rethrow_exception(feed_error_);
        }
        if (const char* cause = archive_error_string(reader_.get()); !succeeded) {
            refuse_compressed(*this, cause != nullptr ? cause : "no detail");
        }
    }

    byte_source& source_;
    std::vector<char> input_ = std::vector<char>(compressed_block_bytes);
    std::int64_t fed_ = 0;
    std::exception_ptr feed_error_;
    std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(), archive_read_free};
    bool is_empty_ = false;
};

}  // namespace

decompressor::decompressor(input_file& file) : outermost_(&file) {
    constexpr std::size_t most_layers = 4;
    for (; decoders_.size() < most_layers; outermost_ = decoders_.back().get()) {
        const std::string_view start = outermost_->peek(sizeof(std::uint32_t));
        std::uint32_t number = 0;
        std::memcpy(&number, start.data(), start.size());
        if (start.starts_with("\x1f\x8b")) {
            decoders_.push_back(std::make_unique<gzip_decoder>(*outermost_, ends_with_empty_member_));
        } else if (number == ZSTD_MAGICNUMBER || (number & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
            decoders_.push_back(std::make_unique<zstd_decoder>(*outermost_));
        } else if (start.starts_with("BZh") || start ==
                                                   "\xfd"
                                                   "7zX") {
            decoders_.push_back(std::make_unique<archive_decoder>(*outermost_));
        } else {
            break;
        }
    }
}

}  // namespace swsearch::io
