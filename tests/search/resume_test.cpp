#include <gmock/gmock.h>

#include "app/option_values.hpp"
#include "search/resume/checkpoint.hpp"
#include "search/search.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"
#include "tests/support/recorder.hpp"

namespace swsearch::test {
namespace {

class Resume : public testing::TestWithParam<std::tuple<io::program, std::string>> {
protected:
    void SetUp() override {
        const auto& [mode, format] = GetParam();
        const auto sequences = [&](bool nucleotides, std::size_t count) {
            std::vector<std::string> made(count);
            std::ranges::generate(
                made, [&] { return nucleotides ? random.dna(random.length(90)) : random.protein(random.length(40)); });
            return made;
        };
        options.scoring.mode = mode;
        options.devices = {
            .choose = device_choice::rule::listed, .list = {device_choice::cpu}, .simd = "", .gpu_memory = {}};
        // More than one batch.
        options.query_path = directory.write("q.fa", fasta(sequences(mode == io::program::blastn, 600), "q"));
        options.database_paths = {directory.write("d.fa", fasta(sequences(mode != io::program::blastp, 60), "t"))};
        options.filter = {.max_hits = 3, .max_evalue = 1e3};
        app::parse_format(format, options);
    }

    std::string run_whole() {
        io::output_file out(directory.path("out"));
        (void)search(options, out, heard);
        out.commit();
        return read_file(directory.path("out"));
    }

    /// Returns the result, unless the run ends after that many tasks: by a stop, or as if it were killed.
    std::optional<std::string> run_for(int tasks, bool killed) {
        struct kill : std::exception {};
        std::stop_source stop;
        heard.after_task = [&] {
            if (--tasks == 0) {
                killed ? throw kill() : stop.request_stop();
            }
        };
        checkpoint saved(directory.path("saved"), {}, killed ? 0 : 1e9);
        try {
            (void)search(options, saved.output(), heard, {.saved = &saved, .interrupt = stop.get_token()});
        } catch (const interrupted&) {
            return std::nullopt;
        } catch (const kill&) {
            saved.output().write("what was written after the last checkpoint");
            return std::nullopt;
        }
        return read_file(saved.output().name());
    }

    scratch directory;
    generator random{7};
    search_options options;
    recorder heard;
};

TEST_P(Resume, GivesTheSameBytesHoweverOftenItIsCutShort) {
    const std::string expected = run_whole();
    std::optional<std::string> result;
    int runs = 0;
    for (; !result; ++runs) {
        ASSERT_LT(runs, 60);
        // Only the first run's chunk size counts.
        options.chunk_size = runs == 0 ? 7 : random.length(60);
        options.order = static_cast<scheduling::task_order>(random.between(0, 3));
        result = run_for(random.between(3, 5), random.between(0, 1) == 0);
    }
    EXPECT_GT(runs, 3);
    EXPECT_TRUE(result == expected);
}

INSTANTIATE_TEST_SUITE_P(, Resume,
                         testing::Values(std::tuple(io::program::blastp, "7"), std::tuple(io::program::blastp, "0"),
                                         std::tuple(io::program::blastp, "6 qseqid sseqid score"),
                                         std::tuple(io::program::blastp, "scores"),
                                         std::tuple(io::program::blastn, "npy"), std::tuple(io::program::blastn, "sam"),
                                         std::tuple(io::program::tblastn, "6")));

}  // namespace
}  // namespace swsearch::test
