#include "io/bytes/decompressor.hpp"

#include <archive.h>

#include <new>

#include "io/error.hpp"

namespace swsearch::io {

decompressor::decompressor(input_file& file)
    : file_(file), source_(file), input_(std::size_t{1} << 18U), reader_(archive_read_new()) {
    if (!reader_) {
        throw std::bad_alloc();
    }
    archive_read_support_filter_bzip2(reader_.get());
    archive_read_support_filter_xz(reader_.get());
    archive_read_support_format_raw(reader_.get());
    archive_read_support_format_empty(reader_.get());
    if (archive_read_open(reader_.get(), this, nullptr, feed, nullptr) != ARCHIVE_OK) {
        fail();
    }
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader_.get(), &entry);
    ended_ = status == ARCHIVE_EOF;
    if (feed_error_ || (status != ARCHIVE_OK && !ended_)) {
        fail();
    }
}

std::size_t decompressor::read(std::span<char> buffer) {
    std::size_t filled = 0;
    while (filled < buffer.size() && !ended_) {
        const la_ssize_t count = archive_read_data(reader_.get(), buffer.data() + filled, buffer.size() - filled);
        if (count < 0 || feed_error_) {
            fail();
        }
        filled += count;
        ended_ = count == 0;
        // The bzip2 filter stops without a word at anything that is not another stream.
        if (ended_ && archive_filter_bytes(reader_.get(), -1) != fed_) {
            throw error(file_.name(), "something else follows the compressed data");
        }
    }
    return filled;
}

ssize_t decompressor::feed(archive* /*reader*/, void* self, const void** data) {
    auto& source = *static_cast<decompressor*>(self);
    try {
        const auto count = static_cast<ssize_t>(source.source_.read(source.input_));
        source.fed_ += count;
        *data = source.input_.data();
        return count;
    } catch (...) {
        source.feed_error_ = std::current_exception();
        return ARCHIVE_FATAL;
    }
}

void decompressor::fail() const {
    if (feed_error_) {
        std::rethrow_exception(feed_error_);
    }
    const char* cause = archive_error_string(reader_.get());
    throw error(file_.name(), std::string("the compressed data is damaged or cut short: ") +
                                  (cause != nullptr ? cause : "no detail"));
}

void decompressor::archive_deleter::operator()(archive* reader) const {
    archive_read_free(reader);
}

}  // namespace swsearch::io
