#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/swsearch.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using views = std::vector<std::string_view>;

TEST(Api, FindsWhatTheProgramDoes) {
    generator random(3);
    const scratch directory;
    for (const bool nucleotides : {false, true}) {
        std::vector<std::string> queries = random.proteins(20, 200);
        std::vector<std::string> targets = random.targets(queries, 300, 300);
        if (nucleotides) {
            std::ranges::generate(targets, [&] { return random.dna(200); });
            queries = {targets[7].substr(20), targets[100], random.dna(90)};
        }
        queries[1].clear();
        targets[0].clear();
        directory.write("q.fa", fasta(queries, ""));
        directory.write("d.fa", fasta(targets, ""));
        std::string table;
        for (const auto& [query, target, score, bits, evalue] : api::search(
                 views(queries.begin(), queries.end()), views(targets.begin(), targets.end()), {.max_hits = 5})) {
            table += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.1f}\t{:.2e}\n", query.index, target.index,
                                 query.start, query.end, target.start, target.end, query.aligned, target.aligned, score,
                                 bits, evalue);
        }
        EXPECT_NE(table, "");
        EXPECT_EQ(table, shell(directory,
                               "swsearch -q q.fa -d d.fa -k 5 --outfmt '6 qseqid sseqid qstart qend sstart send "
                               "qseq sseq score bitscore evalue'")
                             .out);
    }
}

TEST(Api, RefusesBadSequencesAndOptions) {
    const views good{"MKVLE"};
    EXPECT_THAT([&] { (void)api::search(good, views{"MKV", "MK V"}); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("target 1: byte 2")));
    for (const api::options& bad :
         {api::options{.matrix = "BLOSUM63"}, {.gap_extend = 0}, {.reward = 1}, {.max_hits = 0}, {.threads = 0}}) {
        EXPECT_THROW((void)api::search(good, good, bad), std::invalid_argument);
    }
    EXPECT_THAT([&] { (void)api::search(good, good, {.mode = api::search_mode::blastn}); },
                ThrowsMessage<std::exception>(HasSubstr("query 0: 'L' is not a nucleotide code")));
    EXPECT_TRUE(api::search(good, {}).empty());
}

}  // namespace
}  // namespace swsearch::test
