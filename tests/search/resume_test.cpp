#include <gmock/gmock.h>

#include "search/database/file_database.hpp"
#include "search/database/loaded_database.hpp"
#include "search/resume/checkpoint.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

class Resume : public testing::TestWithParam<std::tuple<io::search_mode, std::string>>, protected search_rig {
protected:
    void SetUp() override {
        const io::search_mode mode = std::get<0>(GetParam());
        const auto sequences = [&](bool nucleotides, std::size_t count) {
            std::vector<std::string> made(count);
            std::ranges::generate(
                made, [&] { return nucleotides ? random.dna(random.length(90)) : random.protein(random.length(40)); });
            return made;
        };
        settings.scoring.mode = mode;
        // More than one batch.
        write_inputs(sequences(mode == io::search_mode::blastn, 600), sequences(mode != io::search_mode::blastp, 60));
        settings.limits = {.max_hits = 3, .max_evalue = 1e3};
        format = std::get<1>(GetParam());
    }

    /// Returns the result, unless the run ends after that many tasks: by a stop, or as if it were killed.
    std::optional<std::string> run_for(const database& targets, int tasks, bool killed) {
        struct kill : std::exception {};
        std::stop_source stop;
        heard.after_task = [&] {
            if (--tasks == 0) {
                killed ? throw kill() : stop.request_stop();
            }
        };
        checkpoint saved(directory.path("saved"), {}, killed ? 0 : 1e9, format);
        try {
            search_into(saved.output(), machine, targets,
                        {.listener = heard, .saved = &saved, .interrupt = stop.get_token()});
        } catch (const interrupted&) {
            return std::nullopt;
        } catch (const kill&) {
            saved.output().write("what was written after the last checkpoint");
            return std::nullopt;
        }
        return read_file(saved.output().name());
    }

    void expect_the_same_however_cut_short(const database& targets) {
        const std::string expected = run();
        const std::size_t said = heard.messages.rfind("the limit of");
        const std::string cut_lists = said == std::string::npos ? "" : heard.messages.substr(said);
        std::optional<std::string> result;
        int runs = 0;
        for (; !result; ++runs) {
            ASSERT_LT(runs, 60);
            heard.messages.clear();
            // Only the first run's chunk size counts.
            settings.chunk_size = runs == 0 ? 7 : random.length(60);
            settings.order = static_cast<scheduling::task_order>(random.between(0, 3));
            result = run_for(targets, random.between(3, 5), random.between(0, 1) == 0);
        }
        EXPECT_GT(runs, 3);
        EXPECT_THAT(heard.messages, testing::AllOf(testing::HasSubstr("resuming from"), testing::EndsWith(cut_lists)));
        EXPECT_TRUE(result == expected);
    }

    generator random{7};
    engine machine{devices};
};

TEST_P(Resume, GivesTheSameBytesHoweverOftenItIsCutShort) {
    expect_the_same_however_cut_short(file_database(database_paths));
}

TEST_P(Resume, DoesSoWithALoadedDatabase) {
    expect_the_same_however_cut_short(loaded_database(read_all(file_database(database_paths), heard)));
}

TEST_P(Resume, DoesSoWithFurtherAlignmentsAndComposition) {
    settings.limits = {.max_hits = 3, .max_evalue = 0.5, .max_alignments = 3, .composition = true, .keep_ties = true};
    expect_the_same_however_cut_short(file_database(database_paths));
}

using enum io::search_mode;
INSTANTIATE_TEST_SUITE_P(, Resume,
                         testing::Values(std::tuple(blastp, "7"), std::tuple(blastp, "0"),
                                         std::tuple(blastp, "6 qseqid sseqid score"), std::tuple(blastp, "scores"),
                                         std::tuple(blastn, "npy"), std::tuple(blastn, "sam"),
                                         std::tuple(tblastn, "6")));

}  // namespace
}  // namespace swsearch::test
