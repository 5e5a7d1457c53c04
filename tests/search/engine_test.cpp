// One engine and one database for many searches.
#include <gmock/gmock.h>

#include <future>

#include "search/database/file_database.hpp"
#include "search/database/loaded_database.hpp"
#include "search/scan/candidate_table.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

/// Keeps the results, and notes how many tasks had ended when each batch of them came.
struct keeping_sink final : sink {
    [[nodiscard]] io::report_needs needs() const override { return {}; }
    void begin(std::shared_ptr<const search_plan> /*plan*/, bool /*resumes*/) override {}
    void take(std::vector<query_result> more) override {
        tasks_before.push_back(tasks);
        results.insert(results.end(), more.begin(), more.end());
    }

    int tasks = 0;
    std::vector<int> tasks_before;
    std::vector<query_result> results;
};

class Engine : public testing::Test, protected search_rig {
protected:
    Engine() {
        generator random(5);
        const std::vector<std::string> queries = random.proteins(1100, 30);
        write_inputs(queries, random.targets(queries, 24, 60));
        settings.scoring.mode = io::search_mode::blastp;
        settings.chunk_size = 6;
        settings.limits.max_hits = 2;
    }

    engine machine{devices};
};

TEST_F(Engine, GivesTheSinkABatchWhileLaterOnesAreScanned) {
    keeping_sink out;
    // The first batch has ended with the fourth task. Later callbacks give its selection ever more time.
    heard.after_task = [&] {
        if (++out.tasks > 4 && out.tasks_before.empty()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1 << out.tasks));
        }
    };
    search(machine, file_database(database_paths), read_queries({query_path}, heard), settings, out, {heard});
    ASSERT_EQ(out.tasks_before.size(), 3);
    EXPECT_LT(out.tasks_before.front(), out.tasks);
    ASSERT_EQ(out.results.size(), 1100);
    for (std::size_t query = 0; query < out.results.size(); ++query) {
        EXPECT_EQ(out.results[query].query, query);
    }
}

TEST_F(Engine, KeepsNoCandidateThatFailsTheEvalueOnceTheSizeOfTheDatabaseIsKnown) {
    generator random(6);
    write_inputs({random.dna(100)}, std::vector(600, random.dna(25)));
    settings.scoring.mode = io::search_mode::blastn;
    const file_database targets(database_paths);
    chunk_stream chunks(targets, heard);
    const search_plan plan(read_queries({query_path}, heard), chunks.sample(), settings, io::report_needs{}, machine,
                           heard);
    const std::shared_ptr<database_chunk> chunk = chunks.next({});
    ASSERT_EQ(chunks.next({}), nullptr);
    const int floor = candidate_table(plan).floors(plan.batches[0], *chunk, chunks.size()).front();
    EXPECT_LE(plan.method.significance->evalue(floor, {100, 25}, chunks.size()), 10);
    EXPECT_GT(plan.method.significance->evalue(floor - 1, {100, 25}, chunks.size()), 10);
}

TEST_F(Engine, SearchesALoadedDatabaseAsItsFilesAlsoAfterAFailureAndAStop) {
    const std::string expected = run();
    ASSERT_NE(expected, "");
    const loaded_database targets(read_all(file_database(database_paths), heard));
    std::filesystem::remove(database_paths.front());
    EXPECT_EQ(run_on(machine, targets), expected);

    heard.after_task = [] { throw std::domain_error("from a callback"); };
    EXPECT_THROW(run_on(machine, targets), std::domain_error);

    std::stop_source stop;
    heard.after_task = [&] { stop.request_stop(); };
    io::output_file out(directory.path("out"));
    EXPECT_THROW(search_into(out, machine, targets, {.listener = heard, .interrupt = stop.get_token()}), interrupted);

    heard.after_task = [] {};
    EXPECT_EQ(run_on(machine, targets), expected);
}

TEST_F(Engine, ServesSearchesWithDifferentScoringFromSeveralThreads) {
    const loaded_database targets(read_all(file_database(database_paths), heard));
    const auto search_with = [&](const std::string& matrix) {
        search_rig own;
        own.query_path = query_path;
        own.settings = settings;
        own.settings.scoring.matrix = matrix;
        return own.run_on(machine, targets);
    };
    auto other = std::async(std::launch::async, search_with, "PAM30");
    const std::array at_once{search_with("BLOSUM45"), other.get()};
    EXPECT_NE(at_once[0], at_once[1]);
    EXPECT_EQ(at_once, (std::array{search_with("BLOSUM45"), search_with("PAM30")}));
}

}  // namespace
}  // namespace swsearch::test
