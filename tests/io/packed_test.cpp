#include <gmock/gmock.h>

#include "io/error.hpp"
#include "io/packed/packed_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/records.hpp"

namespace swsearch::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class PackedDatabase : public testing::Test {
protected:
    /// The bytes of a file with `per_block` records in each block.
    std::string pack(const records& all, std::size_t per_block) {
        io::output_file out(directory.path("made.swdb"));
        io::packed_writer writer(out);
        for (std::size_t first = 0; first < all.size(); first += per_block) {
            io::sequence_chunk chunk;
            for (std::size_t i = first; i < std::min(all.size(), first + per_block); ++i) {
                chunk.add(all[i].first, all[i].second);
            }
            writer.add(chunk);
        }
        writer.add({});
        out.commit();
        return read_file(directory.path("made.swdb"));
    }

    records read(std::string_view bytes, io::chunk_limits limits = {}) {
        return read_records(directory.write("db.swdb", bytes), {}, limits);
    }

    void expect_refusal(std::string_view bytes, const std::string& words) {
        EXPECT_THAT([&] { read(bytes); },
                    ThrowsMessage<io::error>(testing::AllOf(HasSubstr("db.swdb"), HasSubstr(words))));
    }

    scratch directory;
    const records three{{"a first", "MKV*"}, {"", "wwUO"}, {"c", "W"}};
};

TEST_F(PackedDatabase, GivesBackWhatWasPackedInChunksOfAnySize) {
    generator random(1);
    records all;
    for (const std::string& sequence : random.proteins(300, 3000)) {
        all.emplace_back(random.protein(random.length(90)), sequence);
    }
    for (const std::size_t per_block : {1, 7, 8192}) {
        for (const std::size_t per_chunk : {1, 10, 8192}) {
            EXPECT_EQ(read(pack(all, per_block), {.sequences = per_chunk}), all);
        }
    }
}

/// Users keep these files, so these bytes must open in every release.
TEST_F(PackedDatabase, ReadsVersion1) {
    constexpr std::string_view hex =
        "897377737263681a0100000000000000b53324c4b4d3d328590000000000000003000000000000000700000000000000"
        "040000000000000000000000000000000400000000000000010000000000000001000000000000004d4b562a7777554f"
        "57612066697273746379ac7a93079e8fef18000000000000000000000000000000";
    std::string bytes;
    for (std::size_t at = 0; at < hex.size(); at += 2) {
        bytes += static_cast<char>(std::stoi(std::string(hex.substr(at, 2)), nullptr, 16));
    }
    EXPECT_EQ(read(bytes), three);
}

TEST_F(PackedDatabase, RefusesEveryChangedByteAndEveryTruncation) {
    const std::string whole = pack(three, 2);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        SCOPED_TRACE(at);
        std::string changed = whole;
        changed[at] ^= 1;
        expect_refusal(changed, "");
        if (at > 0) {
            expect_refusal(whole.substr(0, at), "");
        }
    }
    expect_refusal(whole + whole, "follows its end");
}

TEST_F(PackedDatabase, RefusesANewerVersion) {
    std::string bytes = pack(three, 2);
    bytes[8] = 2;
    expect_refusal(bytes, "format version 2");
}

TEST_F(PackedDatabase, RefusesRecordsThatAreNotResidues) {
    expect_refusal(pack({{"a", "M\x01K"}}, 1), "residues");
    expect_refusal(pack({{"a", ""}}, 1), "residues");
}

TEST_F(PackedDatabase, SaysThatItCannotBeCompressed) {
    expect_refusal(compress(pack(three, 2), codec::gzip), "cannot be compressed or piped");
}

}  // namespace
}  // namespace swsearch::test
