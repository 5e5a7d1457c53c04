#include "tests/support/program.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

namespace swsearch::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Program : public testing::Test {
protected:
    outcome run(const std::string& command) { return shell(directory, command); }
    /// Searches the example.
    outcome search(const std::string& options) {
        return run("swsearch -q $DATA/queries.fa -d $DATA/proteins.fa.gz " + options);
    }

    scratch directory;
};

TEST_F(Program, SearchesTheExampleAsBlastpDoes) {
    const outcome result = search("");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr("sp|B3QW61|EFP_CHLT3\t47.283\t184\t96\t1\t5\t188\t3\t185\t4.46e-63\t"));
    EXPECT_THAT(split(result.err, '\n').back(),
                AllOf(HasSubstr("5 queries against 495 sequences"), HasSubstr("GCUPS")));
}

TEST_F(Program, GivesOneAnswerFromAPipeAPackedDatabaseAndAnySchedule) {
    const std::string expected = search("--devices cpu").out;
    EXPECT_EQ(run("cat $DATA/proteins.fa.gz | swsearch -q $DATA/queries.fa -d - -t 1").out, expected);
    EXPECT_EQ(run("swsearch makedb -i $DATA/proteins.fa.gz -o db && swsearch -q - -d db <$DATA/queries.fa").out,
              expected);
    EXPECT_EQ(search("--chunk-size 9 --order mountain --wait-tasks 4 -o hits && cat hits").out, expected);
}

TEST_F(Program, IsSilentWhenQuiet) {
    const outcome result = search("--quiet -o hits");
    EXPECT_EQ(result.out + result.err, "");
    EXPECT_THAT(directory.names(), ElementsAre("hits"));
}

TEST_F(Program, AppendsToARedirectedStandardOutputNamedAsAFile) {
    EXPECT_EQ(
        run("echo earlier; swsearch -q $DATA/queries.fa -d $DATA/queries.fa -k 1 --outfmt '6 pident' -o /dev/stdout")
            .out,
        "earlier\n100.000\n100.000\n100.000\n100.000\n100.000\n");
}

TEST_F(Program, WritesStatsAndATrace) {
    ASSERT_EQ(search("--devices cpu --chunk-size 100 --stats stats --trace trace").status, 0);
    const auto stats = nlohmann::json::parse(read_file(directory.path("stats")));
    EXPECT_EQ(stats["cells"], 1183 * 232'894);
    EXPECT_DOUBLE_EQ(stats["gcups"], stats["cells"].get<double>() / stats["search_seconds"].get<double>() / 1e9);
    EXPECT_GE(stats["wall_seconds"], stats["search_seconds"]);
    EXPECT_GE(stats["search_seconds"], stats["devices"][0]["busy_seconds"]);
    EXPECT_EQ(stats["devices"][0]["tasks"], 5);

    const auto trace = nlohmann::json::parse(read_file(directory.path("trace")));
    std::set<std::pair<std::string, int>> events;
    for (const auto& event : trace["traceEvents"]) {
        events.emplace(event["name"], event["args"]["task"]);
    }
    EXPECT_EQ(events.size(), 5 * 5);
}

TEST_F(Program, RefusesBadUsageByNameWithStatus2) {
    for (const std::string option :
         {"--matrix BLOSUM63", "--gapopen -1", "--gapextend 0", "--gapopen 1.5", "--chunk-size 0", "--chunk-size -5",
          "--outfmt 99", "--outfmt '6 nothing'", "--max-target-seqs 0", "--evalue nan", "--evalue 1,5", "--devices 0,",
          "--devices gpu0", "--threads 0", "--order random", "--gpu-memory lots", "--simd mmx", "--no-such-option",
          "stray"}) {
        const outcome result = search(option);
        EXPECT_EQ(result.status, 2) << option;
        EXPECT_THAT(result.err, HasSubstr(split(option, ' ').front()));
    }
    EXPECT_EQ(run("swsearch").status, 2);
    EXPECT_EQ(run("swsearch -q - -d -").status, 2);
}

TEST_F(Program, GivesRawScoresWhereNcbiHasNoStatistics) {
    EXPECT_THAT(search("--gapopen 0 --gapextend 4").err, AllOf(HasSubstr("no E-value parameters"), HasSubstr("11/1")));
    EXPECT_EQ(split(search("--gapopen 0 --gapextend 4 -k 2 -e inf --outfmt '6 qseqid sseqid score'").out, '\n').size(),
              10);
}

TEST_F(Program, DoesNotOverwriteAnInput) {
    directory.write("q.fa", ">a\nMKV\n");
    EXPECT_EQ(run("swsearch -q q.fa -d $DATA/queries.fa -o ./q.fa").status, 2);
    EXPECT_EQ(run("swsearch makedb -i q.fa -o q.fa").status, 2);
    EXPECT_EQ(read_file(directory.path("q.fa")), ">a\nMKV\n");
}

TEST_F(Program, LeavesAnEarlierResultAfterBadInput) {
    directory.write("hits", "earlier");
    for (const std::string_view content : {"", ">empty\n", ">a\nMKV\n>b\nM?V\n"}) {
        directory.write("bad.fa", content);
        const outcome result = run("swsearch -q $DATA/queries.fa -d bad.fa --chunk-size 1 -o hits --stats stats");
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr("error: bad.fa"));
    }
    EXPECT_EQ(read_file(directory.path("hits")), "earlier");
    EXPECT_THAT(directory.names(), ElementsAre("bad.fa", "hits"));
}

TEST_F(Program, LeavesNoFileWhenTerminated) {
    const outcome result =
        run("mkfifo db; sleep 60 >db & feeder=$!; swsearch -q $DATA/queries.fa -d db -o hits & search=$!;"
            "until ls .swsearch*; do sleep 0.05; done; sleep 0.1; kill $search; wait $search; status=$?; kill $feeder;"
            "exit $status");
    EXPECT_EQ(result.status, 128 + SIGTERM);
    EXPECT_THAT(directory.names(), ElementsAre("db"));
}

TEST_F(Program, WarnsOfAnEmptyQueryFile) {
    const outcome result = run("swsearch -q /dev/null -d $DATA/queries.fa -o hits");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("warning: /dev/null: there are no queries"));
    EXPECT_EQ(std::filesystem::file_size(directory.path("hits")), 0);
}

TEST_F(Program, RefusesAnEndlessQueryAtTheLimit) {
    const outcome result = run("(echo '>endless'; yes MKVLAAGIW) | swsearch -q - -d $DATA/queries.fa");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("record 'endless': it is longer than the limit of 10000000 residues"));
}

TEST_F(Program, FailsForAGpuThatWasAskedForButFallsBackByDefault) {
    const outcome result = search("--devices 99");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("GPU 99 is not usable: "));
    const std::string hidden = "CUDA_VISIBLE_DEVICES= swsearch ";
    EXPECT_EQ(run(hidden + "-q $DATA/queries.fa -d $DATA/queries.fa --devices gpu").status, 1);
    EXPECT_THAT(run(hidden + "-q $DATA/queries.fa -d $DATA/queries.fa").err, HasSubstr("using the CPU"));
    EXPECT_THAT(run(hidden + "devices").out, AllOf(HasSubstr("no GPU is usable: "), HasSubstr("runs on the CPU")));
}

TEST_F(Program, HonoursTheAffinityMask) {
    EXPECT_THAT(run("taskset -c $(awk '/^Cpus_allowed_list/ {print $2 + 0}' /proc/self/status) swsearch devices").out,
                HasSubstr(", 1 thread)"));
}

TEST_F(Program, PrintsHelpAndItsVersion) {
    EXPECT_THAT(run("swsearch --help").out, AllOf(HasSubstr("--max-target-seqs"), HasSubstr("makedb")));
    EXPECT_THAT(run("swsearch makedb --help").out, HasSubstr("--in"));
    EXPECT_THAT(run("swsearch --version").out, testing::MatchesRegex("swsearch [0-9.]+\n"));
}

}  // namespace
}  // namespace swsearch::test
