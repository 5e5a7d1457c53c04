#include <cstring>

#include "io/error.hpp"
#include "io/packed/packed_format.hpp"
#include "tests/fuzz/input.hpp"

namespace {

using namespace swsearch;

/// Otherwise next to no input would get past the checksums.
std::string with_checksums(std::string bytes) {
    io::packed::block_header header{};
    for (std::size_t at = io::packed::preamble_bytes; at + sizeof header <= bytes.size(); at += header.bytes) {
        std::memcpy(&header, &bytes[at], sizeof header);
        if (header.bytes < sizeof header || header.bytes > bytes.size() - at) {
            break;
        }
        header.checksum = io::packed::checksum(std::string_view(bytes).substr(at, header.bytes), at);
        std::memcpy(&bytes[at], &header, sizeof header);
    }
    return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    if (!fuzz::text_of(data, size).starts_with(io::packed::magic)) {
        return -1;
    }
    const fuzz::memory_file file(with_checksums(std::string(fuzz::text_of(data, size))));
    const auto outline = open_sequences(file.path(), {.warn = {}, .outline = true});
    while (outline->next({.sequences = 2}).size() > 0) {
    }
    fuzz::read_sequences(file, 2);
    return 0;
} catch (const io::error&) {
    return 0;
}
