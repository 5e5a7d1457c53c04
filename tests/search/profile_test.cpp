#include <gmock/gmock.h>

#include "align_kernels/traceback/reference.hpp"
#include "search/database/file_database.hpp"
#include "search/plan/search_plan.hpp"
#include "search/resume/checkpoint.hpp"
#include "search/statistics/background.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

class Profiles : public testing::Test, protected search_rig {
protected:
    /// Each query has a chain of relatives, which drift further from it with each link.
    Profiles() {
        std::vector<std::string> queries;
        for (int family = 0; family < 3; ++family) {
            std::string link = queries.emplace_back(ordinary(100));
            for (int step = 0; step < 6 * family; ++step) {
                for (char& letter : link) {
                    letter = random.between(0, 4) == 0 ? ordinary(1).front() : letter;
                }
                targets.push_back(link);
                targets.push_back(ordinary(80));
            }
        }
        write_inputs(queries, targets);
        settings.limits.max_evalue = 1e-3;
    }

    std::string ordinary(std::size_t length) {
        std::string letters(length, ' ');
        std::ranges::generate(letters, [&] { return background::amino_acids[random.between(0, 19)]; });
        return letters;
    }

    std::string run_rounds(std::size_t rounds) {
        settings.iteration.rounds = rounds;
        return run();
    }

    void use_hits_as_alignments() {
        format = "a3m";
        query_path = directory.write("q.a3m", run());
        queries_are_alignments = true;
    }

    void expect_the_scores_of_the_reference() {
        use_hits_as_alignments();
        engine machine(devices);
        const search_plan plan(read_aligned_queries({query_path}, heard), {}, settings, std::nullopt, machine, heard);
        ASSERT_THAT(plan.own_rows, testing::ElementsAre(testing::IsNull(), testing::NotNull(), testing::NotNull()));
        std::string expected;
        for (std::size_t target = 0; target < targets.size(); ++target) {
            for (std::size_t number = 0; const profile& query : plan.batches[0].profiles) {
                expected += "q" + std::to_string(number++) + "\tt" + std::to_string(target) + '\t' +
                            std::to_string(reference_score(query, targets[target])) + '\n';
            }
        }
        format = "scores";
        EXPECT_EQ(run(), expected);
    }

    generator random{3};
    std::vector<std::string> targets;
};

TEST_F(Profiles, ScoreAsTheReferenceDoes) {
    expect_the_scores_of_the_reference();
}

TEST_F(Profiles, DoSoOnTheGpuAndIterateToTheSameBytes) {
    if (const std::string reason = why_no_gpu(); !reason.empty()) {
        GTEST_SKIP() << reason;
    }
    const std::string on_cpu = run_rounds(3);
    devices.list = {0};
    EXPECT_EQ(run(), on_cpu);
    settings.iteration = {};
    expect_the_scores_of_the_reference();
}

TEST_F(Profiles, ReachFurtherWithEachRoundUntilNothingIsNew) {
    format = "6 sseqid";
    settings.limits.composition = true;
    const std::vector<std::string> first = split(run_rounds(1), '\n');
    const std::vector<std::string> all = split(run_rounds(20), '\n');
    EXPECT_LT(first.size(), 18);
    EXPECT_EQ(all.size(), 18);
    for (const std::string& name : all) {
        EXPECT_EQ(std::stoi(name.substr(1)) % 2, 0) << name;
    }
    const std::uint64_t cells = summary.cells;
    EXPECT_EQ(split(run_rounds(100), '\n'), all);
    EXPECT_EQ(summary.cells, cells);
}

TEST_F(Profiles, AreMadeOnlyOfHitsThatPassTheThresholdOfInclusion) {
    settings.limits.composition = true;
    settings.scoring.sensitive = true;
    const std::string plain = run();
    EXPECT_NE(run_rounds(3), plain);
    settings.iteration.inclusion_evalue = 1e-300;
    EXPECT_EQ(run(), plain);
}

TEST_F(Profiles, DoNotDependOnTheLimitsOfTheReport) {
    const std::vector<std::string> all = split(run_rounds(3), '\n');
    settings.limits = {.max_hits = 1, .max_evalue = 1e-20};
    EXPECT_THAT(split(run(), '\n'), testing::AllOf(testing::SizeIs(2), testing::IsSubsetOf(all)));
}

TEST_F(Profiles, ComeBackFromA3mAsTheNextRoundWouldHaveThem) {
    settings.scoring.sensitive = true;
    const std::string second = run_rounds(2);
    settings.limits = {.max_evalue = settings.iteration.inclusion_evalue, .composition = true};
    settings.iteration = {};
    use_hits_as_alignments();
    format = "6";
    settings.limits = {.max_evalue = 1e-3};
    EXPECT_EQ(run(), second);
}

TEST_F(Profiles, StopWhileTheyAreMadeOrCalibrated) {
    settings.scoring.sensitive = true;
    engine machine(devices);
    const query_set queries = read_queries({query_path}, heard);
    const database_sample sample{.kind = {letter_kind::protein}};
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(search_plan(queries, sample, settings, std::nullopt, machine, heard, stop.get_token()), interrupted);
    const search_plan whole(queries, sample, settings, io::report_needs{}, machine, heard);
    EXPECT_THROW(search_plan(whole, whole.queries, whole.own_rows, {}, whole.needs, 1, machine, stop.get_token()),
                 interrupted);
}

TEST_F(Profiles, ResumeInAnyRound) {
    settings.chunk_size = 6;
    engine machine(devices);
    for (const char* const kind : {"a3m", "scores"}) {
        format = kind;
        const std::string expected = run_rounds(4);
        for (int runs = 0;; ++runs) {
            ASSERT_LT(runs, 40);
            std::stop_source stop;
            heard.after_task = [&, tasks = 2]() mutable { --tasks == 0 && stop.request_stop(); };
            checkpoint saved(directory.path(format), {}, 1e9, format);
            try {
                search_into(saved.output(), machine, file_database(database_paths),
                            {.listener = heard, .saved = &saved, .interrupt = stop.get_token()});
            } catch (const interrupted&) {
                continue;
            }
            heard.after_task = [] {};
            EXPECT_GT(runs, 3);
            EXPECT_EQ(read_file(saved.output().name()), expected);
            break;
        }
    }
}

}  // namespace
}  // namespace swsearch::test
