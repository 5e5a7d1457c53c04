// Damaged BAM, which only hand-made bytes can give. tests/app/bam_test.py compares with samtools.
#include <gmock/gmock.h>

#include "io/bam/bam_blocks.hpp"
#include "io/bam/bam_codec.hpp"
#include "io/error.hpp"
#include "tests/support/files.hpp"
#include "tests/support/records.hpp"

namespace swsearch::test {
namespace {

class Bam : public testing::Test {
protected:
    void SetUp() override {
        if (!io::objection_to_bam().empty()) {
            EXPECT_THAT(refusal(file_of({header})), testing::HasSubstr("in.bam: this swsearch was built without BAM"));
            GTEST_SKIP() << io::objection_to_bam();
        }
        first = unmapped("first", "ACGTN");
        second = io::encode_bam(
            {.name = "second", .flags = io::sam_flag::reversed, .letters = "AACR", .position = 3, .cigar = "1S3M"}, 0);
    }

    static std::string unmapped(const std::string& name, const std::string& letters) {
        return io::encode_bam({.name = name, .flags = io::sam_flag::unmapped, .letters = letters}, -1);
    }

    static std::string file_of(const std::vector<std::string>& blocks) {
        std::string file;
        for (const std::string& block : blocks) {
            io::append_bgzf(file, block);
        }
        return file.append(io::bgzf_end);
    }

    records read(std::string_view content, std::size_t longest = io::longest_sequence) {
        return read_records(
            directory.write("in.bam", content),
            {.longest = longest, .warn = [this](const std::string& text) { warnings.push_back(text); }});
    }

    std::string refusal(std::string_view content, std::size_t longest = io::longest_sequence) {
        try {
            read(content, longest);
        } catch (const io::error& failure) {
            return failure.what();
        }
        return "accepted";
    }

    scratch directory;
    std::vector<std::string> warnings;
    /// Its text is no SAM header, which does not matter. It has one target, "t", of 9 letters.
    const std::string header{"BAM\1\3\0\0\0@HD\1\0\0\0\2\0\0\0t\0\x09\0\0\0", 25};
    std::string first;
    std::string second;
};

TEST_F(Bam, ReadsRecordsAcrossBlocksAndConcatenatedFiles) {
    const std::string all = header + first + second;
    for (std::size_t cut = io::bam_magic.size(); cut < all.size(); cut += 7) {
        ASSERT_EQ(read(file_of({all.substr(0, cut), all.substr(cut)}) + file_of({header, first})),
                  (records{{"first", "ACGTN"}, {"second", "YGTT"}, {"first", "ACGTN"}}));
    }
    EXPECT_EQ(read(file_of({header})), records());
}

TEST_F(Bam, RefusesAFileThatIsCutShort) {
    const std::string file = file_of({header, first, second});
    for (std::size_t bytes = file_of({header}).size() - io::bgzf_end.size(); bytes < file.size(); bytes += 3) {
        ASSERT_THAT(refusal(file.substr(0, bytes)), testing::ContainsRegex("in.bam: record [123]: .*cut short"));
    }
    EXPECT_THAT(refusal(file.substr(0, file.size() - io::bgzf_end.size())),
                testing::HasSubstr("record 3: the bgzip data is cut short: it lacks its end-of-file block"));
    EXPECT_THAT(refusal(file_of({header.substr(0, 20)})), testing::HasSubstr("in.bam: the BAM header: the file ends"));
    for (std::size_t bytes = 1; bytes < second.size(); ++bytes) {
        ASSERT_THAT(refusal(file_of({header, first, second.substr(0, bytes)})),
                    testing::HasSubstr("in.bam: record 2: the file ends inside it"));
    }
}

TEST_F(Bam, ReadsOrRefusesWhateverByteIsWrong) {
    const std::string all = header + second;
    for (std::size_t at = io::bam_magic.size(); at < all.size(); ++at) {
        for (const char byte : {'\0', '\x7f', '\xff'}) {
            std::string damaged = all;
            damaged[at] = byte;
            ASSERT_THAT(refusal(file_of({damaged})),
                        testing::ContainsRegex("^accepted$|in.bam: (record [0-9]|the BAM header): "));
        }
    }
}

TEST_F(Bam, SaysWhatIsWrongWithARecord) {
    using testing::HasSubstr;
    std::string longer = first;
    longer[offsetof(io::bam_record_start, letters)] += 1;
    EXPECT_THAT(refusal(file_of({header, second, longer})), HasSubstr("record 2: it is damaged: its lengths"));
    EXPECT_THAT(refusal(file_of({header, unmapped("a\nb", "A")})), HasSubstr("record 1: it is damaged: its name"));
    EXPECT_THAT(refusal(file_of({header, unmapped("a", "A=C")})), HasSubstr("record 1: 'a' has '=' for bases"));
    EXPECT_THAT(refusal(file_of({header, second, first}), 4), HasSubstr("record 2: it is longer than the limit of 4"));
    EXPECT_THAT(refusal(header + first), HasSubstr("BAM that has been unpacked"));
}

TEST_F(Bam, NamesAFewRecordsWithoutASequenceAndCountsTheRest) {
    std::vector<std::string> blocks(9, unmapped("bare", ""));
    blocks.front() = header;
    blocks.back() = first;
    EXPECT_EQ(read(file_of(blocks)), (records{{"first", "ACGTN"}}));
    ASSERT_EQ(warnings.size(), 6);
    EXPECT_THAT(warnings.front(), testing::EndsWith("in.bam: record 1: 'bare' has no residues and is skipped"));
    EXPECT_THAT(warnings.back(), testing::EndsWith("in.bam: in all, 7 records without a sequence are skipped"));
}

TEST_F(Bam, RefusesToWriteAnOperationBeyondItsLimit) {
    EXPECT_THROW(
        std::ignore = io::encode_bam({.name = "q", .letters = "AC", .position = 1, .cigar = "1M268435456D1M"}, 0),
        std::length_error);
}

}  // namespace
}  // namespace swsearch::test
