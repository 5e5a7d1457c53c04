#include <gtest/gtest.h>

#include "io/report_format.hpp"

namespace swsearch::test {
namespace {

io::hit_row example() {
    return {.query = {.header = "q1 the\tquery", .length = 20, .start = 3, .end = 10, .aligned = "MKV--WCILA"},
            .target = {.header = "s1", .length = 9, .start = 1, .end = 9, .aligned = "MRVAAWC-LA"},
            .score = 41,
            .bits = 20.44,
            .evalue = 0.000123456,
            .positive = "+++  ++ ++"};
}

std::string line(std::string_view columns, const io::hit_row& hit = example()) {
    std::string out;
    io::tabular_format(columns)->append(out, hit);
    return out;
}

TEST(Tabular, WritesBlastsTwelveColumnsByDefault) {
    EXPECT_EQ(line(""), "q1\ts1\t60.000\t10\t1\t2\t3\t10\t1\t9\t1.23e-04\t20.4\n");
    EXPECT_EQ(line(" score std "), "41\t" + line(""));
}

TEST(Tabular, WritesEveryOtherColumn) {
    EXPECT_EQ(line("qlen slen qframe sframe sstrand qseq sseq"), "20\t9\t1\t1\tN/A\tMKV--WCILA\tMRVAAWC-LA\n");
    EXPECT_EQ(line("nident ppos positive gaps qcovhsp scovhsp"), "6\t70.00\t7\t3\t40\t100\n");
    EXPECT_EQ(line("btop cigar"), "1KR1-A-A2I-2\t3M2D2M1I2M\n");
}

TEST(Tabular, KeepsATitleInOneColumn) {
    EXPECT_EQ(line("qtitle stitle"), "q1 the query\ts1\n");
}

TEST(Tabular, ShowsFullCoverageOnlyForTheWholeSequence) {
    EXPECT_EQ(line("qcovhsp", {.query = {.header = "q", .length = 927, .start = 1, .end = 926}, .target = {}}), "99\n");
}

TEST(Tabular, AsksOnlyForWhatItsColumnsNeed) {
    EXPECT_FALSE(io::tabular_format("qseqid sseqid score evalue")->needs().alignments);
    EXPECT_FALSE(io::tabular_format("qseqid sseqid score pident")->needs().statistics);
    EXPECT_TRUE(io::tabular_format("")->needs().alignments && io::tabular_format("")->needs().statistics);
}

}  // namespace
}  // namespace swsearch::test
