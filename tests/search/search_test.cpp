// The textbook search against one by brute force.
#include "search/search.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "align_kernels/traceback/reference.hpp"
#include "io/residues.hpp"
#include "search/statistics/statistics.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

gumbel_parameters blosum62_gumbel() {
    return published_parameters("BLOSUM62", blosum62().gaps).value();
}

class Search : public testing::TestWithParam<std::vector<int>>, protected search_rig {
protected:
    void SetUp() override {
        if (const std::string reason = GetParam().front() == device_choice::cpu ? "" : why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
        settings.scoring.mode = io::search_mode::blastp;
        settings.limits.plain = true;
        devices.list = GetParam();
    }

    /// Every target has a twin, so that ties are everywhere.
    void make_inputs(std::size_t query_count, std::size_t target_count) {
        queries = random.proteins(query_count, 200);
        targets = random.targets(queries, target_count, 300);
        const std::vector<std::string> twins = targets;
        targets.insert(targets.end(), twins.begin(), twins.end());
        write_inputs(queries, targets);
    }

    void shuffle_schedule() {
        settings.chunk_size = random.length(targets.size());
        settings.order = static_cast<scheduling::task_order>(random.between(0, 3));
        settings.wait_tasks = random.length(50);
    }

    [[nodiscard]] std::string best_hits() const {
        const statistics model(blosum62_gumbel(), io::search_mode::blastp);
        std::uint64_t residues = 0;
        for (const std::string& target : targets) {
            residues += target.size();
        }
        std::string text;
        for (std::size_t q = 0; q < queries.size(); ++q) {
            std::vector<std::pair<int, std::size_t>> ranked(targets.size());
            for (std::size_t t = 0; t < targets.size(); ++t) {
                ranked[t] = {-reference_score({scheme, queries[q]}, targets[t]), t};
            }
            std::ranges::sort(ranked);
            ranked.resize(std::min(ranked.size(), settings.limits.max_hits));
            for (const auto& [negated, t] : ranked) {
                const double evalue =
                    model.evalue(-negated, {queries[q].size(), targets[t].size()}, {targets.size(), residues});
                if (negated < 0 && evalue <= settings.limits.max_evalue.value_or(10)) {
                    const alignment path = reference_alignment({scheme, queries[q]}, targets[t]);
                    text += fmt::format("q{}\tt{}\t{}\t{:.2e}\t{}\t{}\t{}\n", q, t, -negated, evalue,
                                        path.query_begin + 1, path.target_end, path.columns.size());
                }
            }
        }
        return text;
    }

    generator random{1};
    std::vector<std::string> queries;
    std::vector<std::string> targets;
    scoring_scheme scheme = blosum62();
};

TEST_P(Search, ReportsTheBestHitsThatPassTheEvalueWhateverTheSchedule) {
    format = "6 qseqid sseqid score evalue qstart send length";
    for (const std::size_t max_hits : {std::size_t{1}, std::size_t{15}, hit_limits::unlimited}) {
        for (const double max_evalue : {1e-40, 0.1, 10.0, std::numeric_limits<double>::infinity()}) {
            make_inputs(8, 150);
            shuffle_schedule();
            settings.limits = {.max_hits = max_hits, .max_evalue = max_evalue, .plain = true};
            ASSERT_EQ(run(), best_hits()) << max_hits << " hits, E " << max_evalue;
        }
    }
}

TEST_P(Search, KeepsQueriesInOrderAcrossBatches) {
    make_inputs(1100, 10);
    format = "6 qseqid sseqid score evalue qstart send length";
    settings.chunk_size = 7;
    EXPECT_EQ(run(), best_hits());
}

TEST_P(Search, WritesEveryScoreInDatabaseOrderWhateverTheSchedule) {
    make_inputs(600, 20);
    format = "scores";
    std::string expected;
    std::uint64_t cells = 0;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        for (std::size_t q = 0; q < queries.size(); ++q) {
            expected += fmt::format("q{}\tt{}\t{}\n", q, t, reference_score({scheme, queries[q]}, targets[t]));
            cells += queries[q].size() * targets[t].size();
        }
    }
    for (int trial = 0; trial < 6; ++trial) {
        shuffle_schedule();
        ASSERT_TRUE(run() == expected) << "chunks of " << settings.chunk_size;
        EXPECT_EQ(summary.cells, cells);
        EXPECT_NEAR(heard.share, 1, 1e-9);
    }
}

/// The best score over frames, and the first frame that has it.
std::pair<int, int> best_frame(const scoring_scheme& scheme, const std::string& query, const std::string& target,
                               io::search_mode mode) {
    static const genetic_code code(1);
    std::pair best{0, 0};
    for (const int frame : mode == io::search_mode::blastn ? std::vector{1, -1} : std::vector{1, 2, 3, -1, -2, -3}) {
        const std::string& dna = mode == io::search_mode::tblastn ? target : query;
        std::string letters = frame < 0 ? io::reverse_complement(dna) : dna;
        if (mode != io::search_mode::blastn) {
            letters = code.translate(letters.substr(std::min<std::size_t>(letters.size(), std::abs(frame) - 1)), false);
        }
        const int score = mode == io::search_mode::tblastn ? reference_score({scheme, query}, letters)
                                                           : reference_score({scheme, letters}, target);
        best = score > best.first ? std::pair{score, frame} : best;
    }
    return best;
}

TEST_P(Search, TakesTheBestFrameInEveryMode) {
    using enum io::search_mode;
    settings.limits.max_evalue = std::numeric_limits<double>::infinity();
    for (const io::search_mode mode : {blastn, blastx, tblastn}) {
        settings.scoring.mode = mode;
        format = mode == blastx ? "6 qseqid sseqid score qframe" : "6 qseqid sseqid score sframe";
        scheme = mode == blastn ? scoring_scheme{nucleotide_matrix({}), {5, 2}} : blosum62();
        queries = random.proteins(30, 150);
        targets = random.proteins(60, 300);
        const auto to_dna = [&](std::string& sequence) { sequence = random.dna(sequence.size()); };
        std::ranges::for_each(mode == tblastn ? targets : queries, to_dna);
        if (mode == blastn) {
            std::ranges::for_each(targets, to_dna);
        }
        write_inputs(queries, targets);
        std::vector<std::string> expected;
        for (std::size_t q = 0; q < queries.size(); ++q) {
            for (std::size_t t = 0; t < targets.size(); ++t) {
                if (const auto [score, frame] = best_frame(scheme, queries[q], targets[t], mode); score > 0) {
                    expected.push_back(fmt::format("q{}\tt{}\t{}\t{}", q, t, score, frame));
                }
            }
        }
        std::ranges::sort(expected);
        for (const std::size_t chunk_size : {1, 8192}) {
            settings.chunk_size = chunk_size;
            std::vector<std::string> found = split(run(), '\n');
            std::ranges::sort(found);
            EXPECT_TRUE(found == expected) << io::name_of(mode) << " in chunks of " << chunk_size;
        }
    }
}

TEST_P(Search, FindsAGeneAcrossTheCutBetweenTwoPartsOfAChromosome) {
    const std::string gene = "TGGTGTCATTATCCTATGTTTCAAGAAAAATGGTGTGATCGTAATTGG";
    for (const io::search_mode mode : {io::search_mode::blastn, io::search_mode::tblastn}) {
        // A part has 2^24 letters. In tblastn the first cut falls in the second frame, at 3 * 2^24 - length.
        const std::size_t length = mode == io::search_mode::blastn ? 17'000'000 : 30'000'000;
        const std::size_t at = mode == io::search_mode::blastn ? (1U << 24U) - 20 : 3 * (1U << 24U) - length - 20;
        directory.write("d.fa", ">chr\n" + std::string(length, 'A').replace(at, gene.size(), gene));
        database_paths = {directory.path("d.fa")};
        query_path = directory.write(
            "q.fa", ">q\n" + (mode == io::search_mode::blastn ? io::reverse_complement(gene) : "WCHYPMFQEKWCDRNW"));
        settings.scoring.mode = mode;
        format = "6 pident sstart send";
        const auto [start, end] =
            mode == io::search_mode::blastn ? std::pair(at + 48, at + 1) : std::pair(at + 1, at + 48);
        EXPECT_EQ(run(), fmt::format("100.000\t{}\t{}\n", start, end));
    }
}

TEST_P(Search, TakesSeventyThousandTinyQueries) {
    query_path = directory.write("q.fa", fasta({70'000, "WC"}, "q"));
    database_paths = {directory.write("d.fa", ">t\nMWCK\n")};
    format = "6 qseqid score sstart";
    const std::vector<std::string> lines = split(run(), '\n');
    ASSERT_EQ(lines.size(), 70'000);
    EXPECT_EQ(lines.back(), "q69999\t20\t2");
}

TEST_P(Search, SaysHowManyQueriesTheHitLimitCut) {
    query_path = directory.write("q.fa", ">two\nWWWWWWWWWW\n>one\nCCCCCCCCCC\n");
    database_paths = {directory.write("d.fa", ">a\nWWWWWWWWW\n>b\nWWWWWWWW\n>c\nCCCCCCCC\n")};
    format = "6 sseqid";
    settings.limits.max_hits = 1;
    EXPECT_EQ(run(), "a\nc\n");
    EXPECT_THAT(heard.messages, testing::HasSubstr("1 of 2 queries"));
}

TEST_P(Search, RefusesAQueryWhoseScoresCouldOverflow) {
    format = "scores";
    settings.scoring.matrix = directory.write("matrix", "W\nW 1000000\n");
    query_path = directory.write("q.fa", fasta({std::string(2147, 'W')}, "q"));
    database_paths = {query_path};
    EXPECT_EQ(run(), "q0\tq0\t2147000000\n");
    directory.write("q.fa", fasta({std::string(2148, 'W')}, "q"));
    EXPECT_THAT([&] { run(); }, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("2^31 - 1")));
}

constexpr std::array device_sets{"cpu", "gpu", "gpu_twice_and_cpu"};
INSTANTIATE_TEST_SUITE_P(, Search,
                         testing::Values(std::vector{device_choice::cpu}, std::vector{0},
                                         std::vector{0, 0, device_choice::cpu}),
                         [](const auto& instance) { return device_sets.at(instance.index); });

}  // namespace
}  // namespace swsearch::test
