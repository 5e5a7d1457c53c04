// --shard and --checkpoint, from the shell.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Batch : public testing::Test {
protected:
    outcome run(const std::string& command) { return shell(directory, command); }

    /// Both must succeed, with one output that is not empty.
    void expect_result(const std::string& command, const std::string& model) {
        const outcome expected = run(model);
        const outcome result = run(command);
        EXPECT_EQ(expected.status, 0) << expected.err;
        EXPECT_EQ(result.status, 0) << result.err;
        EXPECT_NE(result.out, "");
        EXPECT_EQ(result.out, expected.out);
    }

    /// Version 1 of the format, saved part of the way through `example`.
    void copy_stored_checkpoint() { ASSERT_EQ(run("cp -r $DATA/../stored/checkpoint-1 saved").status, 0); }

    const std::string example = "swsearch -q $DATA/queries.fa -d $DATA/proteins.fa.gz -k 2 --plain ";
    scratch directory;
};

TEST_F(Batch, ShardsJoinIntoTheWhole) {
    for (const std::string format : {"6", "7", "jsonl"}) {
        for (const int count : {1, 3, 8}) {
            expect_result(fmt::format("for i in $(seq {0}); do {1} --outfmt {2} --shard $i/{0} || exit; done", count,
                                      example, format),
                          example + "--outfmt " + format);
        }
    }
}

TEST_F(Batch, ShardsAreEqualInResiduesAndAgreeOnTheMode) {
    generator random(1);
    std::vector<std::string> queries(10, "ACGTACGTAC");
    queries.push_back(random.protein(100));
    directory.write("q.fa", fasta(queries, "q"));
    const std::string search = "swsearch -q q.fa -d $DATA/queries.fa --shard ";
    EXPECT_THAT(run(search + "1/2").err, HasSubstr("blastp of 10 queries"));
    EXPECT_THAT(run(search + "2/2").err, HasSubstr("blastp of 1 query"));
    for (const std::string bad : {"0/2", "3/2", "1", "1/0", "a/b", "1/2/3"}) {
        EXPECT_EQ(run(search + bad).status, 2) << bad;
    }
}

TEST_F(Batch, ResumesAStoredCheckpointIntoAnyKindOfOutput) {
    const std::string expected = run(example).out;
    ASSERT_NE(expected, "");
    for (const std::string output : {"", "-o hits && cat hits", "-o hits.gz && zcat hits.gz"}) {
        copy_stored_checkpoint();
        const outcome result = run(example + "--checkpoint saved " + output + " && rmdir saved");
        EXPECT_EQ(result.status, 0);
        EXPECT_EQ(result.out, expected);
        EXPECT_THAT(result.err, HasSubstr("resuming from saved/shard-1-of-1.state"));
    }
}

TEST_F(Batch, OpensAStoredCheckpointWithFurtherAlignments) {
    ASSERT_EQ(run("cp -r $DATA/../stored/checkpoint-2 saved && cp $DATA/../stored/0.1.0/*.fa . && (echo '>long'; "
                  "grep -v '>' genes.fa; head -c 1100000 /dev/zero | tr '\\0' N; echo; grep -v '>' genes.fa; "
                  "cat genes.fa) > long.fa")
                  .status,
              0);
    const std::string search = "swsearch -q reads.fa -d long.fa -k 2 -e 1e-5 --composition --max-hsps ";
    EXPECT_THAT(run(search + "2 --checkpoint saved").err, HasSubstr("other limits on hits"));
    expect_result(search + "all --checkpoint saved 2> said && grep -q 'starts again' said", search + "all");
}

TEST_F(Batch, RefusesTheCheckpointOfAnotherSearchAndKeepsIt) {
    copy_stored_checkpoint();
    const std::string before = run("cksum saved/*").out;
    run("sed 2s/A/C/ $DATA/queries.fa >q.fa; zcat $DATA/proteins.fa.gz | sed '$s/A/C/' >d.fa");
    const std::vector<std::pair<std::string, std::string>> changes{
        {example + "-q q.fa", "other queries"},
        {"swsearch -q $DATA/queries.fa -d d.fa -k 2 --plain", "another database"},
        {example + "--gapopen 10", "another mode or scoring"},
        {example + "--lcase-masking", "another mode or scoring"},
        {example + "-k 3", "other limits on hits"},
        {example + "--outfmt 7", "another --outfmt"}};
    for (const auto& [command, cause] : changes) {
        const outcome result = run(command + " --checkpoint saved");
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(cause));
    }
    EXPECT_EQ(run("cksum saved/*").out, before);
    EXPECT_EQ(
        run("cp $DATA/proteins.fa.gz moved; swsearch -q $DATA/queries.fa -d moved -k 2 --plain --checkpoint saved")
            .status,
        0);
}

TEST_F(Batch, RefusesADamagedOrNewerCheckpoint) {
    copy_stored_checkpoint();
    const std::string name = "saved/shard-1-of-1.state";
    const std::string good = read_file(directory.path(name));
    for (const std::string& bad :
         {std::string(), good.substr(0, good.size() - 1), std::string(good).replace(200, 1, "~")}) {
        directory.write(name, bad);
        const outcome result = run(example + "--checkpoint saved");
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(name + ": the checkpoint is damaged"));
    }
    directory.write(name, std::string(good).replace(8, 1, "\6"));
    EXPECT_THAT(run(example + "--checkpoint saved").err, HasSubstr("format version 6"));

    // A kill while saving leaves a part of the next one.
    directory.write(name, good);
    directory.write(name + ".new", good.substr(0, 100));
    expect_result(example + "--checkpoint saved && rmdir saved", example);
}

TEST_F(Batch, RefusesAPipeAndASecondSearchAtOnce) {
    for (const std::string inputs : {"-q - -d $DATA/queries.fa", "-q $DATA/queries.fa -d fifo"}) {
        const outcome result = run("mkfifo fifo; swsearch --checkpoint saved " + inputs);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr("input from a pipe cannot be resumed"));
    }
    EXPECT_THAT(run("mkdir saved; flock saved/shard-1-of-1.output " + example + "--checkpoint saved").err,
                HasSubstr("another swsearch is writing it"));
}

TEST_F(Batch, SavesAndExitsWith75OnEitherSignal) {
    for (const std::string signal : {"TERM", "USR1"}) {
        const outcome result =
            run("rm -rf saved; for i in $(seq 30); do cat $DATA/proteins.fa.gz; done >big.gz;"
                "swsearch -q $DATA/queries.fa -d big.gz --devices cpu -o hits --checkpoint saved "
                "--checkpoint-interval 0 --chunk-size 1 & search=$!; until test -e saved/*.state; do sleep 0.02; done; "
                "kill -" +
                signal + " $search; wait $search");
        EXPECT_EQ(result.status, 75);
        EXPECT_THAT(result.err, AllOf(HasSubstr("progress is saved"), HasSubstr("the same command resumes")));
        EXPECT_THAT(directory.names(), testing::ElementsAre("big.gz", "saved"));
        EXPECT_EQ(run("test -s saved/*.state").status, 0);
    }
}

}  // namespace
}  // namespace swsearch::test
