#include <gmock/gmock.h>

#include "io/error.hpp"
#include "io/text/alignment_reader.hpp"
#include "tests/support/files.hpp"

namespace swsearch::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

class AlignmentReader : public testing::Test {
protected:
    /// Each alignment as its header, query and rows, with bars between them.
    std::vector<std::string> read(const std::string& text) {
        std::vector<std::string> all;
        io::read_alignments(directory.write("f", text),
                            {.longest = 20, .warn = [&](const std::string& message) { warnings += message; }},
                            [&](const io::stacked_alignment& one) {
                                all.push_back(one.header + '|' + one.query);
                                for (const std::string& row : one.rows) {
                                    all.back() += '|' + row;
                                }
                            });
        return all;
    }

    scratch directory;
    std::string warnings;
};

TEST_F(AlignmentReader, GivesTheSameForEveryWayToWriteAnAlignment) {
    const std::string a3m = ">q\nMKWCH\n>a\nMRggW-H\n>b\n-KWCH\n";
    for (const std::string& text :
         {a3m, compress(a3m, codec::gzip), "#5\t1\n>ss_pred\nCCHHH\n" + a3m + '\0',
          "\xef\xbb\xbf>q\r\nMK--W\r\nCH\r\n\r\n>a\r\nMRGGW-H \r\n>b\r\n-K--WCH"s,
          ">q\nmk..wch\n>a\nmrggw-h\n>b\n~k..wch\n"s,
          "# STOCKHOLM 1.0\n#=GS a DE x\nq MK..W\na MRggW\n#=GC RF xx..x\nb -K..W\n\nq CH\na -H\nb CH\n//\n"s}) {
        EXPECT_THAT(read(text), ElementsAre("q|MKWCH|MRW-H|-KWCH")) << text;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(AlignmentReader, FindsEachOfManyInAFile) {
    EXPECT_THAT(read("# STOCKHOLM 1.0\n#=GF ID One\n#=GF AC PF1.2\n#=GF DE A family\nq MK\na MR\n//\n"
                     "# STOCKHOLM 1.0\nq WCH\n//\n"),
                ElementsAre("One PF1.2 A family|MK|MR", "q|WCH"));
    for (const std::string& text : {">p\tquery\nMK\n>a\nMR\n>q\tquery\nWCH\n"s, ">p\nMK\n>a\nMR\n\0>q\nWCH\n\0"s}) {
        EXPECT_THAT(read(text), ElementsAre("p|MK|MR", "q|WCH"));
    }
}

TEST_F(AlignmentReader, RefusesBadInputWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {">q\nMKWCH\n>a\nMKWCH\n>b\nMKWC\n", "f:6: record 'b': the alignment is ragged: this row has 4 columns"},
        {">q\nMKWCH\n>a\nMKggWCH\n>b\nMKWCHY\n", "f:6: record 'b': the alignment is ragged: this row has 6 columns"},
        {"# STOCKHOLM 1.0\nq MKW\na MK\n//\n", "f:3: record 'a': the alignment is ragged"},
        {"# STOCKHOLM 1.0\nq MKW\n", "ends without //"},
        {">q\nMK\n>a\nM?\n", "f:4: record 'a': '?'"},
        {">q\n--\n>a\nMK\n", "f:2: record 'q': it has no residues"},
        {">q\n" + std::string(21, 'A'), "longer than the limit of 20"},
        {"MKWCH\n", "f:1: an alignment must be A3M"}};
    for (const auto& bad : cases) {
        EXPECT_THAT([&] { read(bad.first); }, testing::ThrowsMessage<io::error>(HasSubstr(bad.second)));
    }
}

TEST_F(AlignmentReader, WarnsIfTheQueryIsAFragment) {
    EXPECT_THAT(read(">q\nMK---\n>a\nMKWCH\n>b\nMKWCH\n"), ElementsAre("q|MK|MK|MK"));
    EXPECT_THAT(warnings, HasSubstr("lacks 3 of the 5 columns"));
}

}  // namespace
}  // namespace swsearch::test
