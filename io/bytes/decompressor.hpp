#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "io/bytes/input_file.hpp"
#include "io/bytes/zstd_decoder.hpp"

struct archive;

namespace swsearch::io {

/// The contents of a plain, gzip, bzip2, xz or zstd file. gzip_decoder takes gzip, whose checksum libarchive ignores,
/// zstd_decoder takes zstd, whose window libarchive limits, and libarchive takes the rest; each passes through what is
/// not its own.
class decompressor {
public:
    explicit decompressor(input_file& file);

    /// Fills `buffer`, or as much of it as is left. Throws io::error for damaged or truncated data.
    [[nodiscard]] std::size_t read(std::span<char> buffer);

private:
    struct archive_deleter {
        void operator()(archive* reader) const;
    };

    static ssize_t feed(archive* reader, void* self, const void** data);
    [[noreturn]] void fail() const;

    input_file& file_;
    zstd_decoder source_;
    std::vector<char> input_;
    std::int64_t fed_ = 0;
    std::exception_ptr feed_error_;
    std::unique_ptr<archive, archive_deleter> reader_;
    bool ended_ = false;
};

}  // namespace swsearch::io
