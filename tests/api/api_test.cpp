#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <fstream>

#include "api/swsearch.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using sequence_views = std::vector<std::string_view>;

sequence_views views_of(const std::vector<std::string>& sequences) {
    return {sequences.begin(), sequences.end()};
}

std::string table_of(const std::vector<api::hit>& hits) {
    std::string table;
    for (const auto& [query, target, score, bits, evalue, row] : hits) {
        table +=
            fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.1f}\t{:.2e}\n", query.index, target.index, query.start,
                        query.end, target.start, target.end, query.aligned, target.aligned, score, bits, evalue);
    }
    return table;
}

/// The bytes that this process has written, to anything.
std::uint64_t bytes_written() {
    std::ifstream counters("/proc/self/io");
    std::uint64_t count = 0;
    for (std::string name; name != "wchar:" && counters >> name >> count;) {
    }
    return count;
}

class Api : public testing::Test {
protected:
    Api() { write_inputs(); }

    void write_inputs() {
        directory.write("q.fa", fasta(queries, ""));
        directory.write("d.fa", fasta(targets, ""));
    }

    std::string programs_table(const std::string& options) {
        const outcome result = shell(directory,
                                     "swsearch -q q.fa -d d.fa --outfmt '6 qseqid sseqid qstart qend sstart send qseq "
                                     "sseq score bitscore evalue' " +
                                         options);
        EXPECT_EQ(result.status, 0);
        EXPECT_NE(result.out, "");
        return result.out;
    }

    generator random{3};
    scratch directory;
    std::vector<std::string> queries = random.proteins(20, 200);
    std::vector<std::string> targets = random.targets(queries, 300, 300);
};

TEST_F(Api, FindsWhatTheProgramDoesAndCountsEmptySequences) {
    for (const bool nucleotides : {false, true}) {
        if (nucleotides) {
            std::ranges::generate(targets, [&] { return random.dna(200); });
            queries = {targets[7].substr(20), targets[100], random.dna(90)};
        }
        queries[1].clear();
        targets[0] = targets[5] = targets[6] = "";
        write_inputs();
        const std::string expected = programs_table("-k 5");
        EXPECT_EQ(table_of(api::search(views_of(queries), views_of(targets), {.max_hits = 5})), expected);
        const api::database owned = api::database::own(targets);
        EXPECT_EQ(owned.size(), targets.size());
        EXPECT_EQ(table_of(api::engine().search(views_of(queries), owned, {.max_hits = 5})), expected);
    }
}

TEST_F(Api, TakesTheProgramsOptionsForChoosingHits) {
    EXPECT_EQ(
        table_of(api::search(views_of(queries), views_of(targets),
                             {.max_hits = 2,
                              .max_hsps = 3,
                              .composition = true,
                              .rank = api::hit_order::score,
                              .keep_ties = true,
                              .min_identity = 30,
                              .min_query_cover = 5,
                              .min_target_cover = 4})),
        programs_table("-k 2 -max_hsps 3 --composition --rank score --keep-ties -perc_identity 30 -qcov_hsp_perc 5 "
                       "--min-target-cover 4"));
    EXPECT_THROW((void)api::search(views_of(queries), views_of(targets), {.min_identity = 101}), std::invalid_argument);
}

TEST_F(Api, SearchesOneDatabaseOnOneEngineWithAnyScoringAndWritesNothing) {
    const std::vector<std::pair<api::options, std::string>> searches{
        {{}, programs_table("")},
        {{.matrix = "PAM30", .max_hits = 3}, programs_table("--matrix PAM30 -k 3")},
        {{.matrix = "BLOSUM45", .gap_open = 10, .gap_extend = 3},
         programs_table("--matrix BLOSUM45 --gapopen 10 --gapextend 3")}};
    const api::database loaded = api::database::load({directory.path("d.fa")});
    EXPECT_EQ(loaded.size(), 300);
    EXPECT_EQ(loaded.header(299), "299");
    std::filesystem::remove(directory.path("d.fa"));

    const api::engine machine;
    const std::uint64_t before = bytes_written();
    for (const auto& [chosen, expected] : searches) {
        EXPECT_EQ(table_of(machine.search(views_of(queries), loaded, chosen)), expected);
    }
    // A GPU's driver and AddressSanitizer's runtime write to pipes of their own.
#ifndef __SANITIZE_ADDRESS__
    EXPECT_TRUE(bytes_written() == before || why_no_gpu().empty());
#endif
}

TEST_F(Api, TakesNamedOptionsAndQueriesAndWritesTheProgramsFiles) {
    const api::engine machine({}, {}, {{"devices", "cpu"}, {"threads", 1}});
    const api::query_set named = api::query_set::load({directory.path("q.fa")});
    const api::database streamed = api::database::stream({directory.path("d.fa")});
    std::atomic<std::size_t> last_round = 0;
    const api::options chosen{.named = {{"iterations", "2"}},
                              .on_progress = [&](const api::progress& now) { last_round = now.round; }};
    const std::vector<api::hit> found = machine.search(named, streamed, chosen);
    EXPECT_EQ(table_of(found), programs_table("--iterations 2"));
    EXPECT_EQ(found.back()["sseqid"], api::column_value(std::to_string(found.back().target.index)));
    EXPECT_EQ(found.back()["score"], api::column_value(found.back().score));
    EXPECT_THROW((void)found.back()["colour"], std::invalid_argument);
    EXPECT_EQ(last_round, 2);
    machine.write(directory.path("out"), "a3m", named, streamed, chosen);
    EXPECT_EQ(read_file(directory.path("out")),
              shell(directory, "swsearch -q q.fa -d d.fa --iterations 2 --outfmt a3m").out);
    EXPECT_THROW((void)machine.search(named, streamed, {.named = {{"threads", "1"}}}), std::invalid_argument);

    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW((void)machine.score(named, streamed, {.stop = stop.get_token()}), api::stopped);
}

TEST_F(Api, GivesTheCpusHitsFromDatabasesThatStayOnTheGpus) {
    if (const std::string reason = why_no_gpu(); !reason.empty()) {
        GTEST_SKIP() << reason;
    }
    const api::engine cpu(api::hardware::cpu);
    // The last has room for a part of a database.
    for (const api::named_options& devices :
         {api::named_options{{"devices", "0"}}, api::named_options{{"devices", "0,0"}},
          api::named_options{{"devices", "0,cpu"}}, api::named_options{{"devices", "0"}, {"gpu-memory", "2049M"}}}) {
        const api::engine gpu({}, {}, devices);
        // A later database may get the addresses of an earlier one.
        for (int round = 0; round < 2; ++round) {
            targets = random.targets(queries, 8000, 600);
            targets[300] = random.protein(30'000) + queries[0] + random.protein(30'000);
            const api::database kept = api::database::own(targets);
            for (const std::size_t count : {1, 1, 20, 2, 1}) {
                std::ranges::rotate(queries, queries.begin() + 1);
                const sequence_views asked(queries.begin(), queries.begin() + static_cast<std::ptrdiff_t>(count));
                const api::options chosen{
                    .matrix = count == 2 ? "PAM30" : "BLOSUM62", .max_hits = 20, .named = {{"chunk-size", "1000"}}};
                ASSERT_EQ(table_of(gpu.search(asked, kept, chosen)), table_of(cpu.search(asked, kept, chosen)));
            }
        }
    }
}

TEST_F(Api, RefusesBadSequencesAndOptionsAsInvalidArguments) {
    const auto refuses = [](const sequence_views& asked, const sequence_views& searched, const api::options& chosen,
                            const char* cause) {
        EXPECT_THAT([&] { (void)api::search(asked, searched, chosen); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
    };
    const sequence_views good{"MKVLE"};
    refuses(good, {"MKV", "MK V"}, {}, "target 1: byte 2");
    refuses(good, good, {.mode = api::search_mode::blastn}, "query 0: 'L' is not a nucleotide code");
    refuses(good, good, {.mode = api::search_mode::tblastn}, "target 0: 'L' is not a nucleotide code");
    refuses(good, good, {.matrix = "BLOSUM63"}, "BLOSUM63");
    refuses(good, good, {.matrix = directory.path("q.fa")}, "q.fa:1");
    refuses(good, good, {.gap_extend = -1}, "gap_extend");
    refuses(good, good, {.reward = 1}, "reward");
    refuses(good, good, {.max_hits = 0}, "max_hits");
    refuses(good, good, {.threads = 0}, "threads");
    EXPECT_THROW((void)api::database::view(good).header(1), std::invalid_argument);
    EXPECT_TRUE(api::search(good, {}).empty());
}

TEST_F(Api, ReportsOtherFailuresAsRuntimeErrors) {
    EXPECT_THAT([&] { (void)api::database::load({directory.path("missing")}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("missing: cannot open")));
    const auto fail = [](const std::string&) { throw std::bad_alloc(); };
    EXPECT_THAT([&] { (void)api::database::load({directory.write("d.fa", ">empty\n>a\nMKV\n")}, fail); },
                ThrowsMessage<std::runtime_error>(HasSubstr("out of memory")));
    if (!why_no_gpu().empty()) {
        EXPECT_THAT([&] { (void)api::search(views_of(queries), views_of(targets), {.devices = api::hardware::gpu}); },
                    ThrowsMessage<std::runtime_error>(HasSubstr("no GPU is usable")));
    }
}

}  // namespace
}  // namespace swsearch::test
