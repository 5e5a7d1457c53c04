// The decoder on what zlib writes, whole and damaged.
#include <gmock/gmock.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <random>

#include "io/bytes/decompressor.hpp"
#include "io/error.hpp"
#include "tests/support/files.hpp"

namespace swsearch::test {
namespace {

constexpr int gzip_window = MAX_WBITS + 16;
constexpr std::array strategies{Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED};
constexpr std::string_view cut_short = "the gzip data is cut short, or something else follows it";

struct inflated_stream {
    std::string text;
    std::string refusal;
};

Bytef* bytes_of(std::string& text) {
    return reinterpret_cast<Bytef*>(text.data());
}

class Gzip : public testing::Test {
protected:
    std::size_t below(std::size_t limit) { return random() % limit; }
    /// From 1 to 2^`bits`, with every order of magnitude as likely as any other.
    std::size_t any_size(unsigned bits) { return 1 + below(std::size_t{1} << below(bits + 1)); }

    /// Common and rare bytes, and repeats of every length from every distance.
    std::string sample(std::size_t size) {
        std::string text = "M";
        const unsigned alphabet_bits = 1 + below(8);
        while (text.size() < size) {
            for (std::size_t left = any_size(5); left != 0; --left) {
                text += static_cast<char>('A' + any_size(alphabet_bits));
            }
            const std::size_t distance = std::min(any_size(16), text.size());
            for (std::size_t left = any_size(9); left != 0; left -= std::min(left, distance)) {
                text += text.substr(text.size() - distance, left);
            }
        }
        return text.substr(0, size);
    }

    /// Flushes at random places, at most 2^`flush_bits` bytes apart.
    std::string pack(std::string text, int level, int strategy, unsigned flush_bits, gz_header* header = nullptr) {
        z_stream stream{};
        deflateInit2(&stream, level, Z_DEFLATED, gzip_window, static_cast<int>(1 + below(9)), strategy);
        deflateSetHeader(&stream, header);
        std::string packed(16 * text.size() + 1000, '\0');
        stream.next_in = bytes_of(text);
        stream.next_out = bytes_of(packed);
        stream.avail_out = packed.size();
        constexpr std::array flushes{Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_BLOCK};
        while (stream.total_in < text.size()) {
            stream.avail_in = std::min(any_size(flush_bits), text.size() - stream.total_in);
            deflate(&stream, flushes[below(flushes.size())]);
        }
        EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
        packed.resize(stream.total_out);
        deflateEnd(&stream);
        return packed;
    }

    std::string pack_anyhow(const std::string& text, gz_header* header = nullptr) {
        return pack(text, static_cast<int>(below(10)), strategies[below(strategies.size())], 20, header);
    }

    /// In reads of random sizes.
    inflated_stream decode(std::string_view content) {
        io::input_file file(directory.write("in.gz", content));
        std::filesystem::remove(file.name());  // Some file systems flush a file that is overwritten.
        inflated_stream result;
        try {
            io::decompressor decoder(file);
            for (std::size_t count = 1; count != 0;) {
                std::string buffer(any_size(18), '\0');
                count = decoder.read(buffer);
                result.text.append(buffer, 0, count);
            }
        } catch (const io::error& failure) {
            return {"", std::string(failure.what()).substr(file.name().size() + 2)};
        }
        return result;
    }

    void expect_text(std::string_view packed, std::string_view text) {
        const inflated_stream found = decode(packed);
        EXPECT_EQ(found.refusal, "");
        EXPECT_TRUE(found.text == text);
    }

    std::string with_every_header_field(const std::string& text) {
        std::string field("XY\2\0ab", 6);
        gz_header header{};
        header.extra = header.name = header.comment = bytes_of(field);
        header.extra_len = field.size();
        header.hcrc = 1;
        return pack_anyhow(text, &header);
    }

    scratch directory;
    std::mt19937 random{1U + GTEST_FLAG_GET(random_seed)};
};

TEST_F(Gzip, InflatesEveryLevelAndStrategy) {
    for (int level = 0; level <= 9; ++level) {
        for (const int strategy : strategies) {
            const std::string text = sample(any_size(16));
            expect_text(pack(text, level, strategy, 8 + below(12)), text);
        }
    }
}

TEST_F(Gzip, InflatesMoreThanItsBuffersHold) {
    const std::string text = sample(600'000) + std::string(300'000, 'N');
    for (const int strategy : strategies) {
        expect_text(pack(text, 2, strategy, 20), text);
    }
    expect_text(pack(text, 0, Z_DEFAULT_STRATEGY, 20), text);
}

TEST_F(Gzip, JoinsMembersAndSkipsZeros) {
    std::string text;
    std::string packed;
    for (int i = 0; i < 200; ++i) {
        const std::string part = sample(any_size(14) - 1);
        text += part;
        packed += (i % 2 == 0 ? pack_anyhow(part) : with_every_header_field(part)) + std::string(below(3), '\0');
    }
    expect_text(packed + std::string(150'000, '\0'), text);
    for (const char* junk : {">", ">a\nMKV\n", "\x1f", "\x1f\x8b"}) {
        EXPECT_NE(decode(packed + junk).refusal, "");
    }
}

TEST_F(Gzip, PassesOtherFilesThrough) {
    for (const std::string& text : {std::string(), std::string("\x1f"), std::string(9, '\0'), sample(300'000)}) {
        expect_text(text, text);
    }
}

TEST_F(Gzip, RefusesTruncationAtEveryByte) {
    const std::string text = sample(500);
    for (const std::string& packed : {pack(text, 0, Z_DEFAULT_STRATEGY, 10), pack(text, 6, Z_FIXED, 10),
                                      pack(text, 6, Z_HUFFMAN_ONLY, 20), with_every_header_field(text)}) {
        for (std::size_t kept = 2; kept < packed.size(); ++kept) {
            EXPECT_EQ(decode(packed.substr(0, kept)).refusal, cut_short) << kept;
        }
    }
}

TEST_F(Gzip, RefusesDamageOrGivesTheSameText) {
    int refusals = 0;
    for (int i = 0; i < 100; ++i) {
        const std::string text = sample(below(6000));
        const std::string packed = (i % 4 == 0 ? with_every_header_field(text) : pack_anyhow(text)) + pack_anyhow("MK");
        for (int trial = 0; trial < 24; ++trial) {
            std::string changed = packed;
            for (std::size_t left = any_size(2); left != 0; --left) {
                bytes_of(changed)[2 + below(std::min(32 * any_size(8), packed.size() - 2))] ^= any_size(8);
            }
            const inflated_stream found = decode(changed);
            refusals += found.refusal.empty() ? 0 : 1;
            EXPECT_TRUE(!found.refusal.empty() || found.text == text + "MK");
        }
    }
    EXPECT_GT(refusals, 2000);
}

}  // namespace
}  // namespace swsearch::test
