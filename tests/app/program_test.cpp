#include "tests/support/program.hpp"

#include <gmock/gmock.h>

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
    const outcome result = search("--no-composition");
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

TEST_F(Program, TakesItsThreadsFromOpenMpUnlessTheyAreGiven) {
    const std::string command = "OMP_NUM_THREADS=5 OMP_PROC_BIND=true swsearch -q $DATA/queries.fa -d $DATA/queries.fa";
    EXPECT_THAT(run(command + " --devices cpu").err, HasSubstr("5 threads"));
    EXPECT_THAT(run(command + " --devices cpu -t 3").err, HasSubstr("3 threads"));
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
    EXPECT_GE(stats["lower_bound_seconds"], stats["devices"][0]["busy_seconds"]);
    EXPECT_GE(stats["overhead"], 0);

    const auto trace = nlohmann::json::parse(read_file(directory.path("trace")));
    std::set<std::pair<std::string, int>> events;
    for (const auto& event : trace["traceEvents"]) {
        events.emplace(event["name"], event["args"]["task"]);
    }
    EXPECT_EQ(events.size(), 5 * 5);
}

TEST_F(Program, CountsCellsOnceAndSaysWhatShareWasScoredAgain) {
    ASSERT_EQ(search("--devices cpu -t 1 --min-score 100 --stats stats").status, 0);
    const auto stats = nlohmann::json::parse(read_file(directory.path("stats")));
    EXPECT_EQ(stats["cells"], 1183 * 232'894);
    EXPECT_THAT(stats["rescored_share"].get<double>(), AllOf(testing::Gt(0), testing::Lt(0.2)));
}

TEST_F(Program, RefusesBadUsageByNameWithStatus2) {
    for (const std::string option :
         {"--matrix BLOSUM63", "--gapopen -1", "--gapextend 0", "--gapopen 1.5", "--chunk-size 0", "--chunk-size -5",
          "--outfmt 99", "--outfmt '6 nothing'", "--max-target-seqs 0", "--evalue nan", "--evalue 1,5", "--devices 0,",
          "--devices gpu0", "--threads 0", "--order random", "--gpu-memory lots", "--simd mmx", "--no-such-option"}) {
        const outcome result = search(option);
        EXPECT_EQ(result.status, 2) << option;
        EXPECT_THAT(result.err, HasSubstr(split(option, ' ').front()));
    }
    EXPECT_EQ(run("swsearch").status, 2);
    EXPECT_EQ(run("swsearch -q - -d -").status, 2);
}

TEST_F(Program, SimulatesStatisticsOrGivesRawScoresWhereNcbiHasNone) {
    EXPECT_THAT(search("--gapopen 14 -k 1").err, HasSubstr("a simulation gives lambda 0.3"));
    const outcome refused = search("--gapopen 0 --gapextend 1");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("grow with their length"));
    EXPECT_EQ(split(search("--gapopen 0 --gapextend 1 -k 2 --outfmt '6 qseqid sseqid score'").out, '\n').size(), 10);
}

TEST_F(Program, TakesBlastsSpellingsAndRefusesItsOtherOptionsByName) {
    EXPECT_EQ(run("swsearch -query $DATA/queries.fa -subject $DATA/proteins.fa.gz -max_target_seqs 2 -num_threads 1 "
                  "-evalue 1e-40 "
                  "-seg no -comp_based_stats 0 -outfmt '6 qaccver evalue' -out hits && cat hits")
                  .out,
              search("-k2 -e 1e-40 --no-composition --outfmt '6 qseqid evalue'").out);
    for (const std::string option : {"-word_size 3", "-seg yes", "-comp_based_stats 2", "-task blastn --mode blastp",
                                     "--reward 1", "--strand plus"}) {
        const outcome result = search(option);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr(split(option, ' ').front()));
    }
}

TEST_F(Program, SearchesSeveralFilesAsOneAndCompressesItsOutput) {
    EXPECT_EQ(run("swsearch makedb -i $DATA/queries.fa -o packed && "
                  "swsearch -q $DATA/queries.fa -d packed $DATA/proteins.fa.gz -o hits.gz && gzip -dc hits.gz")
                  .out,
              run("gzip -dc $DATA/proteins.fa.gz | cat $DATA/queries.fa - | swsearch -q $DATA/queries.fa -d -").out);
    EXPECT_EQ(directory.names().size(), 2);
}

TEST_F(Program, HonoursMinScoreDbsizeAndMasking) {
    directory.write("q.fa", ">q\nWWWWwwwwEL\n");
    directory.write("d.fa", ">t\nWWWWWWWWEL\n");
    const std::string command = "swsearch -q q.fa -d d.fa ";
    EXPECT_EQ(run(command + "--outfmt '6 score' --min-score 97").out, "97\n");
    EXPECT_EQ(run(command + "--outfmt '6 score' --min-score 98").out, "");
    EXPECT_EQ(run(command + "--outfmt '6 score' --lcase-masking").out, "49\n");
    const double evalue = std::stod(run(command + "--outfmt '6 evalue'").out);
    EXPECT_NEAR(std::stod(run(command + "--outfmt '6 evalue' --dbsize 10000").out) / evalue, 1000, 1e-6);
}

TEST_F(Program, NamesAProteinLetterInNucleotides) {
    directory.write("d.fa", ">a\nACGT\n>b\nACGT\nACEGT\n");
    const outcome result = run("swsearch -q $DATA/queries.fa -d d.fa --mode tblastn");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("d.fa:5: record 'b': 'E' is not a nucleotide code"));
}

TEST_F(Program, LaysOutAlignmentsAsBlastDoes) {
    directory.write("q.fa", ">q\nCCATTTTTCTTGAAACATAGGATAATGACACCA\n");
    directory.write("d.fa", ">t protein\nWCHYPMYQEKW\n");
    EXPECT_THAT(run("swsearch -q q.fa -d d.fa --outfmt 0").out,
                HasSubstr(" Identities = 10/11 (91%), Positives = 11/11 (100%), Gaps = 0/11 (0%)\n Frame = -1\n\n"
                          "Query  33  WCHYPMFQEKW  1\n           WCHYPM+QEKW\nSbjct  1   WCHYPMYQEKW  11\n"));
}

TEST_F(Program, ShowsTheInputsLettersAndCountsUAsT) {
    directory.write("q.fa", ">q|1\naacgguuucag\n");
    directory.write("d.fa", ">gi|2|\nCCTGAAACCGTTC\n");
    EXPECT_EQ(
        run("swsearch -q q.fa -d d.fa -e 0.1 --outfmt '6 qseqid sseqid qseq sseq pident sstart send sstrand'").out,
        "q|1\tgi|2|\tAACGGUUUCAG\tAACGGTTTCAG\t100.000\t12\t2\tminus\n");
    EXPECT_EQ(run("swsearch -q q.fa -d d.fa --strand plus --min-score 20").out, "");
}

TEST_F(Program, FindsALowComplexityPeptideInItself) {
    for (const std::string peptide : {"AAAAAAAAAAAAAAAAAAAA", "GGGGSGGGGSGGGGSGGGGS", "QQQQQQQQQQQQQQQQQQQQ"}) {
        directory.write("q.fa", ">low\n" + peptide + "\n");
        EXPECT_EQ(run("swsearch -q q.fa -d $DATA/proteins.fa.gz q.fa -k 1 --outfmt '6 sseqid length'").out,
                  "low\t20\n");
    }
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

TEST_F(Program, WarnsOfAnEmptyQueryFile) {
    const outcome result = run("swsearch -q /dev/null -d $DATA/queries.fa -o hits");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("warning: /dev/null: there are no queries"));
    EXPECT_EQ(std::filesystem::file_size(directory.path("hits")), 0);
}

TEST_F(Program, FailsForAGpuThatWasAskedForButFallsBackByDefault) {
    const outcome result = search("--devices 99");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("GPU 99 is not usable: "));
    const std::string hidden = "CUDA_VISIBLE_DEVICES= swsearch ";
    EXPECT_EQ(run(hidden + "-q $DATA/queries.fa -d $DATA/queries.fa --devices gpu").status, 1);
    EXPECT_THAT(run(hidden + "-q $DATA/queries.fa -d $DATA/queries.fa").err,
                AllOf(HasSubstr(" on CPU ("), testing::Not(HasSubstr("GPU"))));
    EXPECT_THAT(run(hidden + "devices").out, AllOf(HasSubstr("no GPU is usable: "), HasSubstr("runs on the CPU")));
}

#ifdef SWSEARCH_HAS_CUDA
TEST_F(Program, WarnsOfAGpuThatIsNotUsableEvenIfQuiet) {
    const std::string search = "swsearch -q $DATA/queries.fa -d $DATA/queries.fa --quiet";
    const outcome result = run("ln -s $DATA/../libold_driver.so libcuda.so.1; LD_LIBRARY_PATH=$PWD " + search);
    EXPECT_THAT(result.err, AllOf(HasSubstr("warning"), HasSubstr("older than CUDA"), HasSubstr("using the CPU")));
    const outcome hidden = run("CUDA_VISIBLE_DEVICES= " + search);
    EXPECT_EQ(hidden.err, "");
    EXPECT_EQ(result.out, hidden.out);
}
#endif

TEST_F(Program, HonoursTheAffinityMask) {
    EXPECT_THAT(run("taskset -c $(awk '/^Cpus_allowed_list/ {print $2 + 0}' /proc/self/status) swsearch devices").out,
                HasSubstr(", 1 thread)"));
}

TEST_F(Program, KeepsAllItsCoresUnderOpenMpsVariables) {
    // Opening the pipe returns once the search has.
    const outcome result =
        run("mkfifo db; OMP_PROC_BIND=true OMP_PLACES=cores swsearch -q $DATA/queries.fa -d db -o hits & search=$!;"
            "{ cat /proc/$search/task/*/status /proc/self/status | grep Cpus_allowed_list | sort -u | wc -l;"
            "cat $DATA/queries.fa >&3; } 3>db; wait $search");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.out, "1\n");
}

TEST_F(Program, PrintsHelpAndItsVersion) {
    EXPECT_THAT(run("swsearch --help").out, AllOf(HasSubstr("--max-target-seqs"), HasSubstr("makedb")));
    EXPECT_THAT(run("swsearch makedb --help").out, HasSubstr("--in"));
    EXPECT_THAT(run("swsearch --version").out, testing::MatchesRegex("swsearch [0-9.]+\n"));
}

}  // namespace
}  // namespace swsearch::test
