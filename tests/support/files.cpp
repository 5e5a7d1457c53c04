#include "tests/support/files.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace swsearch::test {

scratch::scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "swsearch-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) {
        throw std::runtime_error("cannot make a temporary directory");
    }
    root_ = pattern;
}

scratch::~scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
}

std::string scratch::write(std::string_view name, std::string_view content) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

std::vector<std::string> scratch::names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(root_)) {
        found.push_back(entry.path().filename());
    }
    std::ranges::sort(found);
    return found;
}

std::string read_file(const std::string& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    std::istringstream in{std::string(text)};
    for (std::string part; std::getline(in, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

std::string fasta(const std::vector<std::string>& sequences, std::string_view prefix) {
    std::string text;
    for (std::size_t i = 0; i < sequences.size(); ++i) {
        text += fmt::format(">{}{}\n", prefix, i);
        for (std::size_t at = 0; at < sequences[i].size(); at += 60) {
            text.append(sequences[i], at, 60).push_back('\n');
        }
    }
    return text;
}

std::string compress(std::string_view text, codec kind) {
    std::string in(text);
    std::string out(2 * text.size() + 1000, '\0');
    auto* source = reinterpret_cast<std::uint8_t*>(in.data());
    auto* sink = reinterpret_cast<std::uint8_t*>(out.data());
    std::size_t size = 0;
    if (kind == codec::gzip) {
        z_stream stream{};
        deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
        stream.next_in = source;
        stream.avail_in = in.size();
        stream.next_out = sink;
        stream.avail_out = out.size();
        deflate(&stream, Z_FINISH);
        size = stream.total_out;
        deflateEnd(&stream);
    } else if (kind == codec::bzip2) {
        unsigned room = out.size();
        BZ2_bzBuffToBuffCompress(out.data(), &room, in.data(), in.size(), 1, 0, 0);
        size = room;
    } else if (kind == codec::xz) {
        if (lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, nullptr, source, in.size(), sink, &size, out.size()) !=
            LZMA_OK) {
            throw std::runtime_error("xz failed");
        }
    } else {
        ZSTD_CCtx* context = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
        size = ZSTD_compress2(context, sink, out.size(), source, in.size());
        ZSTD_freeCCtx(context);
    }
    out.resize(size);
    return out;
}

}  // namespace swsearch::test
