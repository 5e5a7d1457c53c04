// Each fault must name its cause, give the right status, and leave neither a partial nor a temporary file.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/program.hpp"

#ifdef SWSEARCH_HAS_CUDA
#include <cuda_runtime_api.h>

#include <fstream>
#include <future>
#include <thread>
#endif

namespace swsearch::test {
namespace {

using testing::HasSubstr;

class Fault : public testing::Test {
protected:
    Fault() { directory.write("hits", "earlier"); }

    outcome run(const std::string& command) { return shell(directory, command); }

    void expect_clean_failure(const outcome& result, int status, const std::string& cause) {
        EXPECT_EQ(result.status, status);
        EXPECT_THAT(result.err, testing::ContainsRegex(cause));
        EXPECT_EQ(read_file(directory.path("hits")), "earlier");
        EXPECT_THAT(directory.names(), testing::Each(testing::Not(HasSubstr(".tmp"))));
    }

    /// Runs `change` when the search has begun to write to a pipe that is not yet being read, and so is stuck.
    outcome change_midway(const std::string& database, const std::string& change) {
        return run(
            fmt::format("mkfifo out; swsearch -q $DATA/queries.fa -d {} --outfmt scores --devices cpu -o out & "
                        "search=$!; {{ head -c 1; {}; cat; }} <out >/dev/null; wait $search",
                        database, change));
    }

    const std::string example = "swsearch -q $DATA/queries.fa -d $DATA/proteins.fa.gz ";
    /// More than the task buffer holds.
    const std::string many_records = "yes '>a\nM' | head -n 4000000";
    scratch directory;
};

TEST_F(Fault, FullDisk) {
    expect_clean_failure(run(example + "-o /dev/full"), 1, "/dev/full: cannot write: No space left");
    // A limit on file size fails the same calls, and needs no privileges.
    const std::string limited = "ulimit -f 8; ";
    expect_clean_failure(run(limited + example + "-o hits"), 1, "hits: cannot write: File too large");
    expect_clean_failure(run(limited + "swsearch makedb -i $DATA/proteins.fa.gz -o hits"), 1, "hits: cannot write");
    expect_clean_failure(run(limited + example + "-o hits --checkpoint saved --checkpoint-interval 0 --chunk-size 1"),
                         1, "saved/.*: cannot write");
    EXPECT_EQ(run(example + "--checkpoint saved").out, run(example).out);
}

TEST_F(Fault, ClosedPipe) {
    expect_clean_failure(run("mkfifo out; : <out & " + example + "--stats stats >out"), 1,
                         "standard output: cannot write: Broken pipe");
    EXPECT_THAT(directory.names(), testing::ElementsAre("hits", "out"));
}

TEST_F(Fault, CtrlCAndOtherSignals) {
    for (const auto& [name, number] : {std::pair{"INT", SIGINT}, {"TERM", SIGTERM}, {"HUP", SIGHUP}}) {
        // Opening the pipe returns once the search has. A shell would have a background job ignore SIGINT.
        expect_clean_failure(
            run(fmt::format("rm -f db; mkfifo db; env --default-signal swsearch -q $DATA/queries.fa -d db "
                            "-o hits & search=$!; {{ ls .swsearch-* && kill -{} $search; wait $search; }} 3>db",
                            name)),
            128 + number, fmt::format("stopped by SIG{}", name));
    }
}

TEST_F(Fault, UnreadableFile) {
    expect_clean_failure(run("swsearch -q $DATA/queries.fa -d $DATA -o hits"), 1, "data: cannot read: Is a directory");
    expect_clean_failure(run("swsearch -q /proc/self/mem -d $DATA/queries.fa -o hits"), 1,
                         "mem: cannot read: Input/output");
    expect_clean_failure(run(example + "missing -o hits"), 1, "missing: cannot open: No such file");
    expect_clean_failure(run(example + "-o missing/hits"), 1, "missing/hits: cannot write: No such file");
}

TEST_F(Fault, FileThatVanishesBeforeItsTurn) {
    expect_clean_failure(run("mkfifo first; cp $DATA/queries.fa second; { rm second; cat $DATA/queries.fa; } >first &"
                             "swsearch -q $DATA/queries.fa -d first second -o hits"),
                         1, "second: cannot open: No such file");
}

TEST_F(Fault, TextThatShrinksWhileItIsRead) {
    run(many_records + " >db");
    expect_clean_failure(change_midway("db --chunk-size 10", ": >db"), 1, "db: the file became shorter");
}

TEST_F(Fault, PackedFileThatShrinksWhileItIsRead) {
    run(many_records + " | swsearch makedb -i - -o db");
    expect_clean_failure(change_midway("db", ": >db"), 1, "became shorter|packed database is damaged");
}

TEST_F(Fault, ErrorWhileAPipeIsSilent) {
    for (const auto& [feed, option, cause] :
         {std::tuple{"", "--devices 99", "GPU 99 is not usable"}, {"echo '?';", "--devices cpu", "db:2200001: "}}) {
        const std::string records = "yes '>a\nM' | head -n 2200000;";
        expect_clean_failure(
            run(fmt::format(
                "rm -f db; mkfifo db; {{ {} {} head -c 1000000 /dev/zero; exec sleep 100; }} >db & feeder=$!;"
                "timeout 60 swsearch -q $DATA/queries.fa -d db -o hits {}; status=$?; kill $feeder; exit $status",
                records, feed, option)),
            1, cause);
    }
}

TEST_F(Fault, OutputThatIsAnInput) {
    run("ln -s hits link");
    for (const std::string command :
         {"-q hits -d $DATA/queries.fa -o ./hits", "-q $DATA/queries.fa -d link -o hits", "makedb -i hits -o link",
          "-q $DATA/queries.fa -d $DATA/queries.fa --matrix hits --trace hits",
          "-q $DATA/queries.fa -d - -o hits <hits"}) {
        expect_clean_failure(run("swsearch " + command), 2, "would replace");
    }
}

TEST_F(Fault, CapOnHostMemory) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer reserves terabytes";
#endif
    const std::string expected = run(example + "--devices cpu").out;
    int failures = 0;
    for (int megabytes = 30; megabytes < 400; megabytes += megabytes / 8) {
        SCOPED_TRACE(megabytes);
        const outcome result =
            run(fmt::format("ulimit -v {}; {} --devices cpu -t 4 -o hits", megabytes * 1024, example));
        if (result.status == 0) {
            EXPECT_EQ(read_file(directory.path("hits")), expected);
            directory.write("hits", "earlier");
        } else {
            expect_clean_failure(result, 1, "memory|Thread creation failed");
            ++failures;
        }
    }
    EXPECT_GT(failures, 0);
}

TEST_F(Fault, InputPastALimit) {
    const std::string line = "yes $(printf %0999d 0 | tr 0 A)";
    expect_clean_failure(run("(echo '>endless';" + line + ") | swsearch -q - -d $DATA/queries.fa -o hits"), 1,
                         "record 'endless': it is longer than the limit of 100000000 residues");
    expect_clean_failure(run("(echo '>high';" + line +
                             " | head -n 3) | swsearch -q - -d $DATA/16S_queries.fa -o hits "
                             "--reward 1000000 --penalty -1000000 -e inf --outfmt '6 score'"),
                         1, "record 'high': its scores could pass the limit of 2\\^31 - 1");
}

TEST_F(Fault, InputPastALimitOfBillions) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer would take minutes";
#endif
    const std::string letters = "$(printf %099999d 0 | tr 0 A)";
    expect_clean_failure(run("(echo '>endless'; yes " + letters + ") | swsearch -q $DATA/queries.fa -d - -o hits"), 1,
                         "record 'endless': it is longer than the limit of 2147483647 residues");
    expect_clean_failure(run("yes \">a\n" + letters + "\" | swsearch -q - -d $DATA/queries.fa -o hits"), 1,
                         "the queries together pass the limit of 2 billion residues");
}

/// These take most of the card's memory, so nothing else may use it meanwhile.
class Fault_on_gpu : public Fault {
protected:
    void SetUp() override {
        if (const std::string reason = why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
    }
};

TEST_F(Fault_on_gpu, BinaryWithoutCodeForTheCard) {
    // The driver is told to ignore the machine code, and not to compile the PTX.
    const std::string no_code = "CUDA_CACHE_DISABLE=1 CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 ";
    expect_clean_failure(run(no_code + example + "--devices 0 -o hits"), 1,
                         "GPU 0 is not usable: .*(JIT|kernel image)");
    EXPECT_EQ(run(no_code + example).out, run(example + "--devices cpu").out);
}

TEST_F(Fault_on_gpu, TooSmallAMemoryLimit) {
    run("(echo '>long'; yes MKVLAAGIW | head -n 200000) >long.fa");
    expect_clean_failure(run("swsearch -q long.fa -d long.fa --devices 0 --gpu-memory 1M -o hits"), 1,
                         "raise --gpu-memory");
}

#ifdef SWSEARCH_HAS_CUDA
std::vector<std::shared_ptr<void>> take_all_gpu_memory() {
    std::vector<std::shared_ptr<void>> taken;
    for (std::size_t bytes = std::size_t{1} << 36U; bytes >= 1U << 16U;) {
        if (void* memory = nullptr; cudaMalloc(&memory, bytes) == cudaSuccess) {
            taken.emplace_back(memory, cudaFree);
        } else {
            bytes /= 2;
        }
    }
    (void)cudaGetLastError();
    return taken;
}

TEST_F(Fault_on_gpu, CardHeldByAnotherProcess) {
    const auto taken = take_all_gpu_memory();
    expect_clean_failure(run(example + "--devices 0 -o hits"), 1, "GPU 0 is not usable: out of memory");
    EXPECT_THAT(run("CUDA_VISIBLE_DEVICES=0 " + example).err, HasSubstr("out of memory; using the CPU"));
}

TEST_F(Fault_on_gpu, MemoryTakenDuringTheSearch) {
    run("mkfifo go; for i in $(seq 8); do zcat $DATA/proteins.fa.gz; done >db.fa");
    const std::string search = "swsearch -q $DATA/queries.fa -d - --chunk-size 300 --wait-tasks 1000 ";
    const auto with_devices = [&](const std::string& options) {
        // The devices open after the first records, and the tasks wait for the last.
        auto result = std::async(std::launch::async, [&] { return run("cat db.fa db.fa go | " + search + options); });
        const std::ofstream go(directory.path("go"));
        std::this_thread::sleep_for(std::chrono::seconds(3));
        return std::pair(take_all_gpu_memory(), std::move(result));
    };
    expect_clean_failure(with_devices("--devices 0 -o hits").second.get(), 1,
                         "failed: out of memory.*no device is left");
    const outcome result = with_devices("--devices 0,cpu").second.get();
    EXPECT_THAT(result.err, HasSubstr("the other devices take its tasks"));
    EXPECT_EQ(result.out, run("cat db.fa db.fa | " + search + "--devices cpu").out);
}
#endif

}  // namespace
}  // namespace swsearch::test
