// What earlier releases wrote, in tests/stored, against what this build does.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

/// The parameter is a list of devices.
class Release : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (const std::string reason = GetParam() == "cpu" ? "" : why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
    }

    outcome run(const std::string& command) { return shell(directory, "cd $DATA/../stored/0.1.0 && " + command); }

    /// From a copy of the checkpoint.
    outcome resume(const std::string& stored, const std::string& command) {
        return run(fmt::format("rm -rf {1} && cp -r {0} {1} && {2} --checkpoint {1}", stored, directory.path("saved"),
                               command));
    }

    /// Names, and the commands that go with them.
    std::vector<std::pair<std::string, std::string>> searches_in(const std::string& list) {
        std::vector<std::pair<std::string, std::string>> searches;
        for (const std::string& line : split(run("cat " + list).out, '\n')) {
            const std::size_t space = line.find(' ');
            searches.emplace_back(line.substr(0, space), "swsearch" + line.substr(space) + " --devices " + GetParam());
        }
        EXPECT_GT(searches.size(), 5);
        return searches;
    }

    /// Some formats name the version.
    static void expect_same(const outcome& result, std::string stored) {
        std::string found = result.out;
        for (const std::string before : {"swsearch-", "swsearch\tVN:"}) {
            const auto strike_out = [&](std::string& text, const std::string& version) {
                for (std::size_t at = 0; (at = text.find(before + version, at)) != std::string::npos;) {
                    text.erase(at, before.size() + version.size());
                }
            };
            for (std::string* text : {&found, &stored}) {
                strike_out(*text, "0.1.0");
                strike_out(*text, SWSEARCH_VERSION);
            }
        }
        EXPECT_EQ(result.status, 0) << result.err;
        EXPECT_NE(stored, "");
        EXPECT_TRUE(found == stored);
    }

    scratch directory;
};

TEST_P(Release, OutputsOfEveryModeAndFormatStayTheSame) {
    for (const auto& [name, command] : searches_in("outputs.txt")) {
        SCOPED_TRACE(name);
        expect_same(run(command + " --plain"), run(fmt::format("cat corrected/{0} || cat outputs/{0}", name)).out);
    }
}

TEST_P(Release, CheckpointsWithSeveralBatchesResume) {
    for (const auto& [name, command] : searches_in("checkpoints.txt")) {
        SCOPED_TRACE(name);
        const outcome result = resume("checkpoints/" + name, command + " --plain");
        EXPECT_THAT(result.err, testing::HasSubstr("resuming from"));
        expect_same(result, run(fmt::format("zcat corrected/{0}.gz || zcat checkpoints/{0}.gz", name)).out);
    }
}

TEST_P(Release, CheckpointsSavedUnderOtherRulesGiveTodaysResult) {
    for (const auto& [name, command] : searches_in("../0.2.0/checkpoints.txt")) {
        SCOPED_TRACE(name);
        const outcome result = resume("../0.2.0/" + name, command);
        EXPECT_THAT(result.err, testing::HasSubstr(name == "scores" ? "resuming from" : "starts again"));
        expect_same(result, run(command).out);
    }
}

TEST_P(Release, CheckpointsOfTheTextbookSearchResumeUnderPlain) {
    const std::string command = searches_in("../0.2.0/checkpoints.txt").front().second + " --plain";
    const outcome result = resume("../0.2.0/default", command);
    EXPECT_THAT(result.err, testing::HasSubstr("resuming from"));
    expect_same(result, run("zcat ../0.2.0/default.gz").out);
}

TEST_P(Release, LaterCheckpointsResumeUnlessTheirRulesHaveChanged) {
    for (const auto& [name, command] : searches_in("../0.2.0/checkpoints.txt")) {
        const std::string expected = run(command).out;
        for (const int version : {3, 4, 5}) {
            SCOPED_TRACE(fmt::format("{}, version {}", name, version));
            const outcome result = resume(fmt::format("../checkpoints-{}/{}", version, name), command);
            const bool starts_again = (version == 3 && name == "rounds") || (version <= 4 && name == "megablast");
            EXPECT_EQ(result.err.find("starts again") != std::string::npos, starts_again);
            if (!starts_again && !command.starts_with("swsearch blast")) {
                EXPECT_THAT(result.err, testing::HasSubstr("resuming from"));
            }
            expect_same(result, expected);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Release, testing::Values("cpu", "0"),
                         [](const auto& instance) { return instance.param == "cpu" ? "cpu" : "gpu"; });

}  // namespace
}  // namespace swsearch::test
