#include <gtest/gtest.h>

#include <array>

#include "io/deflines.hpp"
#include "io/report/report_format.hpp"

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

TEST(Tabular, QuotesAFieldThatHoldsTheDelimiterOrAQuote) {
    io::hit_row hit = example();
    hit.query.header = "q a,b";
    hit.target.header = "s \"c\";d";
    std::string out;
    io::tabular_format("qtitle stitle score", io::table_kind::comma_separated)->append(out, hit);
    EXPECT_EQ(out, "\"q a,b\",\"s \"\"c\"\";d\",41\n");
    EXPECT_EQ(line("delim=; qtitle score", hit), "q a,b;41\n");
}

TEST(Tabular, WritesNumbersAsBlastDoesWhenAsked) {
    const auto numbers = [](double evalue, double bits) {
        std::string out;
        io::tabular_format("evalue bitscore evalue", io::table_kind::comma_separated, {.as_blast = true})
            ->append(out, {.query = {}, .target = {}, .bits = bits, .evalue = evalue});
        return out;
    };
    EXPECT_EQ(numbers(9e-181, 123456), "0.0,1.235e+05\n");
    EXPECT_EQ(numbers(1.234e-100, 350.9), "1.23e-100,350\n");
    EXPECT_EQ(numbers(0.00089, 41.26), "8.90e-04,41.3\n");
    EXPECT_EQ(numbers(0.00091, 30), "0.001,30.0\n");
    EXPECT_EQ(numbers(0.123, 25), "0.12,25.0\n");
    EXPECT_EQ(numbers(1.26, 20), "1.3,20.0\n");
    EXPECT_EQ(numbers(126.4, 6.9), "126, 6.9\n");
}

TEST(Tabular, NamesEveryEntryOfATargetFromABlastDatabase) {
    const auto entry = [](std::string_view id, std::string_view title, std::uint32_t taxon) {
        return io::defline{id, "NP_1", "NP_1.2", title, taxon, true, id};
    };
    std::string header;
    io::append_header(header, std::array{entry("gi|5|ref|NP_1.2|", "one", 9606), entry("x", "two", 562)});
    io::hit_row hit = example();
    hit.target.header = header;
    EXPECT_EQ(line("sseqid sacc saccver sgi stitle staxid", hit), "gi|5|ref|NP_1.2|\tNP_1\tNP_1.2\t5\tone\t9606\n");
    EXPECT_EQ(line("sallseqid salltitles sallgi staxids", hit), "gi|5|ref|NP_1.2|;x\tone<>two\t5;0\t562;9606\n");
    EXPECT_EQ(line("sacc sallseqid salltitles staxid staxids"), "s1\ts1\ts1\tN/A\tN/A\n");
}

TEST(Pairwise, ListsAndShowsOnlyAsManyTargetsAsAsked) {
    std::array hits{example(), example()};
    hits[1].target.header = "s2";
    hits[1].rank = 1;
    const auto report = [&hits](const io::report_style& style) {
        const auto format = io::pairwise_format(style);
        std::string out = format->before_hits({}, {.number = 0, .header = "q", .letters = "M", .hits = hits});
        format->append(out, hits[0]);
        format->append(out, hits[1]);
        std::string found;
        for (const char* start : {"\ns1", "\ns2", "\n>s1", "\n>s2"}) {
            found += out.find(start) != std::string::npos ? start : "";
        }
        return found;
    };
    EXPECT_EQ(report({.descriptions = 1, .alignments = 0}), "\ns1");
    EXPECT_EQ(report({.descriptions = 0, .alignments = 1}), "\n>s1");
}

TEST(Tabular, AsksOnlyForWhatItsColumnsNeed) {
    EXPECT_FALSE(io::tabular_format("qseqid sseqid score evalue")->needs().alignments);
    EXPECT_FALSE(io::tabular_format("qseqid sseqid score pident")->needs().statistics);
    EXPECT_TRUE(io::tabular_format("")->needs().alignments && io::tabular_format("")->needs().statistics);
}

}  // namespace
}  // namespace swsearch::test
