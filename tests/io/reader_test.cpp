#include <gmock/gmock.h>

#include "io/error.hpp"
#include "io/residues.hpp"
#include "tests/support/files.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/records.hpp"

namespace swsearch::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array all_codecs{codec::gzip, codec::bzip2, codec::xz, codec::zstd};

class Reader : public testing::Test {
protected:
    records read(std::string_view content, std::size_t longest = 100'000'000) {
        return read_records(
            directory.write("in.fa", content),
            {.longest = longest, .warn = [this](const std::string& text) { warnings.push_back(text); }});
    }

    std::string refusal(std::string_view content, std::size_t longest = 100'000'000) {
        try {
            read(content, longest);
        } catch (const io::error& failure) {
            return failure.what();
        }
        return "accepted";
    }

    scratch directory;
    std::vector<std::string> warnings;
    const records two{{"a first", "MKV*"}, {"b", "WWuo"}};
    const std::string many = fasta(generator(1).proteins(800, 2000), "t");
};

TEST_F(Reader, ReadsFilesAsPeopleSaveThem) {
    for (const std::string_view content : {
             ">a first\nMKV*\n>b\nWWuo\n",
             ">a first\nMK\nV*\n>b\nWWuo",
             ">a first\r\nMKV*\r\n>b\r\nWWuo\r\n",
             ">a first\rMKV*\r>b\rWWuo\r",
             "\xef\xbb\xbf>a first\nMKV*\n\xef\xbb\xbf>b\nWWuo\n",
             "\n \n; comment\n>a first\n;MK\nMK\n\nV*\n\n>b\nWWuo\n\n\n",
             " > a first \t\n  1 MK V*\t4\n\t>b\nW W u o\n",
             "@a first\nMKV*\n+\n@>;+\n@b\nWW\nuo\n+b\n;;\n@@\n",
         }) {
        EXPECT_EQ(read(content), two) << content;
    }
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Reader, DropsAlignmentGapsWithOneWarning) {
    EXPECT_EQ(read(">a first\nM-K.V*\n>b\n--WWuo\n"), two);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("in.fa:2")));
}

TEST_F(Reader, SkipsAndNamesRecordsWithoutResidues) {
    EXPECT_EQ(read(">none x\n>a first\nMKV*\n>b\nWWuo\n>last"), two);
    EXPECT_EQ(read("@empty\n\n+\n\n@b\nW\n+\nI\n"), (records{{"b", "W"}}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("in.fa:1: record 'none'"), HasSubstr("in.fa:6: record 'last'"),
                                      HasSubstr("in.fa:1: record 'empty'")));
}

TEST_F(Reader, KeepsAnyBytesInHeadersAndDuplicateIds) {
    const std::string header("x|y\t\0\x02\xff>; z", 11);
    EXPECT_EQ(read(">" + header + "\nM\n>" + header + "\nK\n"), (records{{header, "M"}, {header, "K"}}));
    EXPECT_EQ(io::id_of(header), "x|y");
}

TEST_F(Reader, ReadsLinesLongerThanItsBuffers) {
    const std::string header = "id " + std::string(5'000'000, '>');
    const std::string residues(7'000'000, 'K');
    EXPECT_EQ(read(">" + header + "\n;" + residues + "\n" + residues + "\n>b\n" + residues),
              (records{{header, residues}, {"b", residues}}));
}

TEST_F(Reader, CountsLinesWhereverABlockEnds) {
    for (std::size_t shift = 0; shift < 9; ++shift) {
        std::string content = ">" + std::string(shift + 1, 'x') + "\r\nM\r\n";
        for (int i = 0; i < 250'000; ++i) {
            content += ">a\r\nMKV\r\n";
        }
        EXPECT_THAT(refusal(content + "?"), HasSubstr("in.fa:500003: record 'a'"));
    }
}

TEST_F(Reader, NamesFileLineRecordAndCause) {
    EXPECT_THAT(refusal(">a\nMK\n>b x\nMK\nM$K\n"), HasSubstr("in.fa:5: record 'b': '$' is not a residue"));
    EXPECT_THAT(refusal(">a\nMK>b\nMK\n"), HasSubstr("in.fa:2: record 'a': '>'"));
    EXPECT_THAT(refusal("\nMy proteins\nMK\n>a\nMK\n"), AllOf(HasSubstr("in.fa:2"), HasSubstr("'My proteins'")));
    EXPECT_THAT(refusal(std::string_view("\xff\xfe>\0a\0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(refusal(">a\nMK\nMK\n", 3), HasSubstr("in.fa:3: record 'a': it is longer than the limit of 3"));
}

TEST_F(Reader, RefusesBrokenFastq) {
    EXPECT_THAT(refusal("@a\nMKV\n"), HasSubstr("ends before the '+' line"));
    EXPECT_THAT(refusal("@a\nMKV\n+\nII"), HasSubstr("record 'a': it has 3 residues"));
    EXPECT_THAT(refusal("@a\nMKV\n+\nIIII\n"), HasSubstr("in.fa:4"));
}

TEST_F(Reader, ReadsGenbankAndEmbl) {
    const std::string genbank =
        "LOCUS       NAME  6 bp\r\nDEFINITION  Two\r\n            lines.\r\nVERSION     X1.2  GI:3\r\n"
        "FEATURES\r\n     /note=ORIGIN\r\nORIGIN\r\n        1 acg tnn\r\n//\r\n\r\n";
    const std::string embl =
        "ID   Y2; SV 3; linear; 4 BP.\nDE   One\nFT   /translation=MSQ\nSQ   Sequence 4 BP;\n     acgu     4\n//\n";
    EXPECT_EQ(read(genbank + embl), (records{{"X1.2 Two lines.", "ACGTNN"}, {"Y2.3 One", "ACGU"}}));
    EXPECT_THAT(refusal(embl.substr(0, embl.size() - 3)), HasSubstr("record 'Y2.3': the file ends before the '//'"));
    EXPECT_THAT(refusal("LOCUS       CUT\n" + genbank), HasSubstr("in.fa:2: the record before"));
}

TEST_F(Reader, NamesAFileThatCannotBeRead) {
    EXPECT_THAT([&] { read_records(directory.path("none.fa"), {}); },
                testing::ThrowsMessage<io::error>(HasSubstr("none.fa: cannot open: No such file")));
    EXPECT_THAT([&] { read_records(directory.path(""), {}); },
                testing::ThrowsMessage<io::error>(HasSubstr("directory")));
}

TEST_F(Reader, ReadsEveryCompressionWithConcatenatedStreams) {
    const records expected = read(many);
    for (const codec kind : all_codecs) {
        EXPECT_EQ(read(compress(many, kind)), expected);
        EXPECT_EQ(read(compress(many.substr(0, 999), kind) + compress("", kind) + compress(many.substr(999), kind)),
                  expected);
        EXPECT_EQ(read(compress("", kind)), records{});
    }
    EXPECT_EQ(read(compress(many, codec::gzip) + std::string(512, '\0')), expected);
}

TEST_F(Reader, RefusesTruncatedOrCorruptCompression) {
    for (const codec kind : all_codecs) {
        std::string packed = compress(many, kind);
        for (const std::size_t kept : {std::size_t{20}, packed.size() / 2, packed.size() - 1}) {
            EXPECT_THAT(refusal(packed.substr(0, kept)), HasSubstr("in.fa")) << static_cast<int>(kind) << ' ' << kept;
        }
        packed[packed.size() - 6] ^= 1;
        EXPECT_THAT(refusal(packed), HasSubstr("in.fa")) << static_cast<int>(kind);
    }
}

TEST_F(Reader, RefusesPlainTextAfterCompressedData) {
    for (const codec kind : all_codecs) {
        EXPECT_THAT(refusal(compress(many, kind) + ">lost\nMKVLAAGIW\n"), HasSubstr("in.fa")) << static_cast<int>(kind);
        EXPECT_THAT(refusal(compress(many, kind) + many + many), HasSubstr("in.fa")) << static_cast<int>(kind);
    }
}

TEST_F(Reader, ClosesChunksAtEitherLimit) {
    const auto reader = open_sequences(directory.write("in.fa", fasta({10, "MKVLAAGI"}, "t")), {});
    EXPECT_EQ(reader->next({.sequences = 3}).size(), 3);
    EXPECT_EQ(reader->next({.bytes = 15}).size(), 2);
    EXPECT_EQ(reader->next({}).residue_count, 40);
    EXPECT_EQ(reader->next({}).size(), 0);
}

TEST(Residues, FindsAStrayByteAnywhere) {
    for (std::size_t length = 1; length < 50; ++length) {
        for (std::size_t at = 0; at < length; ++at) {
            for (int byte = 0; byte < 256; ++byte) {
                std::string text(length, 'K');
                text[at] = static_cast<char>(byte);
                ASSERT_EQ(io::all_residues(text), std::isalpha(byte) != 0 || byte == '*');
            }
        }
    }
}

}  // namespace
}  // namespace swsearch::test
