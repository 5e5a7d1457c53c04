#include "io/bam/bam_blocks.hpp"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace swsearch::io {

void append_bgzf(std::string& out, std::string_view bytes) {
    // So many fit a block even if they do not compress.
    constexpr std::size_t most_bytes = 0xff00;
    // Every block starts as the last one does, up to its size.
    constexpr std::string_view start = bgzf_end.substr(0, 16);
    constexpr std::size_t framing_bytes = start.size() + 2 + 4 + 4;
    constexpr int fastest_level = 1;

    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    for (std::size_t done = 0; done < bytes.size(); done += most_bytes) {
        const std::string_view part = bytes.substr(done, most_bytes);
        std::string packed(libdeflate_deflate_compress_bound(compressor.get(), part.size()), '\0');
        packed.resize(
            libdeflate_deflate_compress(compressor.get(), part.data(), part.size(), packed.data(), packed.size()));
        out += start;
        append_little_endian(out, framing_bytes + packed.size() - 1, 2);
        out += packed;
        append_little_endian(out, libdeflate_crc32(0, part.data(), part.size()), 4);
        append_little_endian(out, part.size(), 4);
    }
}

}  // namespace swsearch::io
