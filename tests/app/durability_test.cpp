// Finished work is not lost, a wrong result is not kept, and nothing waits that need not.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "io/error.hpp"
#include "search/database/file_database.hpp"
#include "search/resume/checkpoint.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

using testing::HasSubstr;

class Durability : public testing::Test {
protected:
    Durability() {
        generator random(3);
        directory.write("q.fa", fasta(random.proteins(5, 60), "q"));
        directory.write("d.fa", fasta(random.proteins(3000, 20), "t"));
        directory.write("hits", "earlier");
    }

    outcome run(const std::string& command) { return shell(directory, command); }
    [[nodiscard]] std::string hits() const { return read_file(directory.path("hits")); }

    static void expect_error(const outcome& result, const std::string& cause) {
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(cause));
    }

    const std::string example = "swsearch -q q.fa -d d.fa -e inf --devices cpu ";
    scratch directory;
};

class FailingDisk : public Durability {
protected:
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    void SetUp() override { GTEST_SKIP() << "the sanitizer must be the first library, and intercepts the same calls"; }
#endif

    outcome run_failing(const std::string& call, const std::string& paths, const std::string& command,
                        int error = ENOSPC) {
        return run(
            fmt::format("LD_PRELOAD=$DATA/../libfailing_disk.so FAILING_CALL={} FAILING_PATHS='{}' FAILING_ERROR={} {}",
                        call, paths, error, command));
    }
};

TEST_F(FailingDisk, IsAnErrorForEveryKindOfOutput) {
    for (const std::string call : {"fsync", "close"}) {
        for (const std::string& command :
             {example + "-o hits", example + "-o hits.gz", std::string("swsearch makedb -i d.fa -o hits")}) {
            expect_error(run_failing(call, "*.tmp", command), "cannot write: No space");
        }
        expect_error(run_failing(call, "*/out", example + ">out"), "standard output: cannot write: No space");
    }
    EXPECT_EQ(hits(), "earlier");
    EXPECT_THAT(directory.names(), testing::ElementsAre("d.fa", "hits", "out", "q.fa"));
}

TEST_F(FailingDisk, LeavesTheCheckpointAndAnEarlierResult) {
    const std::string expected = run(example).out;
    const std::string saving = example + "--checkpoint saved ";
    for (const std::string call : {"fsync", "close"}) {
        directory.write("hits", "earlier");
        expect_error(run_failing(call, "*.tmp", saving + "-o hits.gz"), "hits.gz: cannot write");
        expect_error(run_failing(call, "*/out", saving + ">out"), "standard output: cannot write");
        expect_error(run_failing(call, "*.output", saving + "-o hits"), "output: cannot write");
        expect_error(run_failing(call, "*.state.new", saving + "-o hits"), "state.new: cannot write");
        EXPECT_EQ(hits(), "earlier");
        EXPECT_THAT(run(saving + "-o hits").err, HasSubstr("resuming from"));
        EXPECT_EQ(hits(), expected);
        EXPECT_EQ(run("ls saved").out, "");
    }
}

TEST_F(FailingDisk, IsAnErrorForTheResultsFolder) {
    expect_error(run_failing("fsync", "*/far", example + "-o $(mkdir far; echo far)/hits --checkpoint saved"),
                 "cannot write its folder");
    EXPECT_EQ(run("test -s saved/*.state").status, 0);
}

TEST_F(FailingDisk, IsAskedOnceForAFolderOfAlignments) {
    const std::string command = example + "--outfmt a3m -o many/";
    EXPECT_EQ(run_failing("fsync", "*", command).status, 0);
    EXPECT_EQ(run("ls -A many | wc -l").out, "5\n");
    expect_error(run_failing("syncfs", "*", command + " --checkpoint saved"), "many: cannot write: No space");
    EXPECT_EQ(run("test -s saved/*.state").status, 0);
}

TEST_F(FailingDisk, IsNotOneThatCannotSync) {
    EXPECT_EQ(run_failing("fsync", "*", example + "-o hits --checkpoint saved", EINVAL).status, 0);
    EXPECT_EQ(hits(), run(example).out);
}

TEST_F(Durability, ClosedStandardStreamsReachNoFile) {
    const std::string expected = run(example).out;
    EXPECT_EQ(run(example + "2>&-").out, expected);
    EXPECT_EQ(run(example + "-o hits --checkpoint saved <&- >&- 2>&-").status, 0);
    EXPECT_EQ(hits(), expected);
    expect_error(run(example + ">&-"), "standard output: cannot write");
    expect_error(run("swsearch -q - -d d.fa <&-"), "standard input: cannot");
}

TEST_F(Durability, ResultOutlivesStatsAndTraceThatCannotBeWritten) {
    expect_error(run(example + "-o hits --trace /dev/full --stats stats"), "the result itself is complete, in hits");
    EXPECT_EQ(hits(), run(example).out);
    EXPECT_THAT(read_file(directory.path("stats")), HasSubstr("gcups"));
    expect_error(run("rm hits; " + example + "-o hits --stats /dev/full --checkpoint saved"),
                 "/dev/full: cannot write");
    EXPECT_EQ(hits(), run(example).out);
}

TEST_F(Durability, PipesThatDoNotBlockAreWaitedFor) {
    // dd leaves its flags on the pipes.
    const std::string unblock = "dd iflag=nonblock oflag=nonblock count=0 status=none; ";
    const std::string expected = run(example + "--outfmt scores").out;
    ASSERT_GT(expected.size(), 1U << 16U);
    EXPECT_EQ(run("{ sleep 0.1; cat q.fa; } | { " + unblock +
                  "swsearch -q - -d d.fa --devices cpu --outfmt scores; } | { sleep 0.4; cat; }")
                  .out,
              expected);
    EXPECT_THAT(run("{ " + unblock + "yes 2>&-; swsearch --nonsense 2>&1; } | { sleep 0.3; tail -n 2; }").out,
                HasSubstr("--help lists the options"));
}

TEST_F(Durability, ErrorsDoNotWaitForAFifosWriter) {
    run("mkfifo fifo");
    const std::string search = "timeout 60 swsearch ";
    expect_error(run(search + "-q fifo -d d.fa --devices 99"), "GPU 99 is not usable");
    expect_error(run(search + "-q q.fa -d fifo --devices 99"), "GPU 99 is not usable");
    expect_error(run(search + "-q fifo -d missing --devices cpu"), "missing: cannot open");
    expect_error(run(search + "-q q.fa -d d.fa fifo --devices cpu --outfmt scores --chunk-size 10 -o /dev/full"),
                 "No space");
    EXPECT_EQ(run("{ sleep 0.2; cat d.fa >fifo; } & " + search + "-q q.fa -d fifo -e inf --devices cpu").out,
              run(example).out);
}

TEST_F(Durability, NoSignalThatCanBeCaughtLeavesATemporaryFile) {
    run("mkfifo fifo");
    for (const int number : {SIGQUIT, SIGABRT, SIGUSR2, SIGALRM, SIGRTMIN + 1}) {
        // Opening the pipe returns once the search has. A shell would have a background job ignore SIGQUIT.
        EXPECT_EQ(run(fmt::format("ulimit -c 0; env --default-signal swsearch -q q.fa -d fifo --devices cpu -o hits & "
                                  "search=$!; {{ ls .swsearch-* && kill -{} $search; wait $search; }} 3>fifo",
                                  number))
                      .status,
                  128 + number);
        EXPECT_THAT(directory.names(), testing::ElementsAre("d.fa", "fifo", "hits", "q.fa"));
    }
}

TEST_F(Durability, ScoresWaitInTmpdir) {
    expect_error(run("TMPDIR=missing " + example + "--outfmt npy"), "a temporary file in missing");
    EXPECT_EQ(run("mkdir spool; TMPDIR=spool " + example + "--outfmt npy && rmdir spool").status, 0);
}

TEST_F(Durability, SignalEndsTheScanOfALongPair) {
    directory.write("long.fa", fasta({generator(4).dna(1'000'000)}, "long"));
    EXPECT_EQ(run("timeout -s KILL 60 swsearch -q long.fa -d long.fa --devices cpu --checkpoint saved & search=$!;"
                  "until test -e saved/*.output; do sleep 0.02; done; sleep 0.5; kill $search; wait $search")
                  .status,
              75);
}

TEST_F(Durability, SignalEndsTheWaitForAReaderOfTheFinishedResult) {
    const std::string saving = example + "--outfmt scores --checkpoint saved ";
    EXPECT_EQ(
        run("mkfifo out; " + saving + "-o out & search=$!; { head -c 1; kill $search; wait $search; } <out").status,
        75);
    const outcome resumed = run(saving);
    EXPECT_THAT(resumed.err, HasSubstr("resuming from"));
    EXPECT_EQ(resumed.out, run(example + "--outfmt scores").out);
}

/// The whole alignment would take most of a minute.
TEST(Stop, EndsALongAlignment) {
    const scoring_scheme scheme = blosum62();
    const std::string letters(400'000, 'A');
    cpu::pair_aligner aligner({scheme, letters}, cpu::supported_kernels().front());
    std::stop_source stop;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        stop.request_stop();
    });
    EXPECT_LT(aligner.align(letters, 1'600'000, stop.get_token()).columns.size(), letters.size());
}

class CutShort : public testing::Test, protected search_rig {
protected:
    /// Files whose hash is never known.
    struct unhashed final : database {
        explicit unhashed(const std::vector<std::string>& paths) : source(paths) {}

        [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override {
            return source.open(std::move(options));
        }
        [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& end) const override {
            while (!end.stop_requested()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
            return 0;
        }
        [[nodiscard]] std::vector<std::string> files() const override { return source.files(); }

        file_database source;
    };

    CutShort() {
        generator random(5);
        const std::vector<std::string> queries = random.proteins(3, 200);
        write_inputs(queries, random.targets(queries, 200, 200));
        settings.scoring.mode = io::search_mode::blastp;
        settings.chunk_size = 20;
        expected = run();
    }

    /// Calls `event` after that many of the ten tasks.
    std::string run_saving(const database& targets, double interval, int tasks = 0,
                           const std::function<void()>& event = {}) {
        stop = {};
        heard.messages.clear();
        heard.after_task = [&] { --tasks == 0 ? event() : void(); };
        checkpoint saved(directory.path("saved"), {}, interval, format);
        search_into(saved.output(), machine, targets,
                    {.listener = heard, .saved = &saved, .interrupt = stop.get_token()});
        return read_file(saved.output().name());
    }

    void stop_after(const database& targets, int tasks, double interval = 1e9) {
        EXPECT_THROW(run_saving(targets, interval, tasks, [this] { stop.request_stop(); }), interrupted);
    }

    /// It keeps the size, and does not rely on the clock having moved.
    static void overwrite(const std::string& path, const std::string& bytes) {
        const auto before = std::filesystem::last_write_time(path);
        std::ofstream(path, std::ios::in | std::ios::binary) << bytes;
        std::filesystem::last_write_time(path, before + std::chrono::seconds(1));
    }

    engine machine{devices};
    std::stop_source stop;
    std::string expected;
};

TEST_F(CutShort, ByAnOverwrittenDatabaseSpoilsNoCheckpoint) {
    io::output_file packed(directory.path("d.swdb"));
    (void)pack_database(file_database(database_paths), packed, heard);
    packed.commit();
    for (const std::string& path : {database_paths.front(), packed.name()}) {
        const file_database targets({path});
        const std::string bytes = read_file(path);
        for (const double interval : {0.0, 1e9}) {
            const auto spoil = [&] { overwrite(path, std::string(bytes.size(), 'W')); };
            EXPECT_THAT([&] { run_saving(targets, interval, 3, spoil); },
                        testing::ThrowsMessage<io::error>(HasSubstr("changed while it was in use")));
            overwrite(path, bytes);
            EXPECT_EQ(run_saving(targets, interval), expected);
            std::filesystem::remove_all(directory.path("saved"));
        }
    }
}

TEST_F(CutShort, ItIsNotByADatabaseThatIsReplacedByRenaming) {
    const auto replace = [&] { std::filesystem::rename(directory.write("new", ">a\nM\n"), database_paths.front()); };
    EXPECT_EQ(run_saving(file_database(database_paths), 0, 3, replace), expected);
}

TEST_F(CutShort, AsAlignmentBeginsGivesTheSinkNothingIncomplete) {
    const file_database targets(database_paths);
    stop_after(targets, 10);
    EXPECT_EQ(run_saving(targets, 1e9), expected);
}

TEST_F(CutShort, BeforeTheHashIsKnownResumesWithTheSameFiles) {
    const unhashed targets(database_paths);
    stop_after(targets, 1, 0);
    EXPECT_EQ(run_saving(targets, 1e9), expected);
    EXPECT_THAT(heard.messages, HasSubstr("resuming from"));
}

TEST_F(CutShort, BeforeTheHashIsKnownStartsAgainWithOtherFiles) {
    stop_after(unhashed(database_paths), 3);
    overwrite(database_paths.front(), read_file(database_paths.front()));
    EXPECT_EQ(run_saving(file_database(database_paths), 1e9), expected);
    EXPECT_THAT(heard.messages, HasSubstr("so the search starts again"));
}

TEST_F(CutShort, WhileAResumedSearchHashesKeepsTheCheckpoint) {
    const file_database targets(database_paths);
    stop_after(targets, 3, 0);
    {
        const unhashed slow(database_paths);
        checkpoint saved(directory.path("saved"), {}, 0, format);
        EXPECT_THROW(search_into(saved.output(), machine, slow,
                                 {.listener = heard, .saved = &saved, .interrupt = stop.get_token()}),
                     interrupted);
    }
    EXPECT_EQ(run_saving(targets, 1e9), expected);
    EXPECT_THAT(heard.messages, HasSubstr("resuming from"));
}

}  // namespace
}  // namespace swsearch::test
