// The pipeline against a search by brute force.
#include "search/search.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "align_kernels/reference.hpp"
#include "io/nucleotides.hpp"
#include "search/statistics/statistics.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"
#include "tests/support/recorder.hpp"

namespace swsearch::test {
namespace {

gumbel_parameters blosum62_gumbel() {
    return published_parameters("BLOSUM62", blosum62().gaps).value();
}

class Search : public testing::TestWithParam<std::vector<int>> {
protected:
    void SetUp() override {
        if (const std::string reason = GetParam().front() == device_choice::cpu ? "" : why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
        options.scoring.mode = io::program::blastp;
        options.devices = {
            .choose = device_choice::rule::listed, .list = GetParam(), .threads = 2, .simd = "", .gpu_memory = {}};
    }

    /// Every target has a twin, so that ties are everywhere.
    void make_inputs(std::size_t query_count, std::size_t target_count) {
        queries = random.proteins(query_count, 200);
        targets = random.targets(queries, target_count, 300);
        const std::vector<std::string> twins = targets;
        targets.insert(targets.end(), twins.begin(), twins.end());
        options.query_path = directory.write("q.fa", fasta(queries, "q"));
        options.database_paths = {directory.write("d.fa", fasta(targets, "t"))};
    }

    void shuffle_schedule() {
        options.chunk_size = random.length(targets.size());
        options.order = static_cast<scheduling::task_order>(random.between(0, 3));
        options.wait_tasks = random.length(50);
    }

    std::string run() {
        io::output_file out(directory.path("out"));
        summary = search(options, out, heard);
        out.commit();
        return read_file(directory.path("out"));
    }

    [[nodiscard]] std::string best_hits() const {
        const statistics model(blosum62_gumbel(), io::program::blastp);
        std::uint64_t residues = 0;
        for (const std::string& target : targets) {
            residues += target.size();
        }
        std::string text;
        for (std::size_t q = 0; q < queries.size(); ++q) {
            std::vector<std::pair<int, std::size_t>> ranked(targets.size());
            for (std::size_t t = 0; t < targets.size(); ++t) {
                ranked[t] = {-reference_score(scheme, queries[q], targets[t]), t};
            }
            std::ranges::sort(ranked);
            ranked.resize(std::min(ranked.size(), options.filter.max_hits));
            for (const auto& [negated, t] : ranked) {
                const double evalue =
                    model.evalue(-negated, {queries[q].size(), targets[t].size()}, {targets.size(), residues});
                if (negated < 0 && evalue <= options.filter.max_evalue.value_or(10)) {
                    const alignment path = reference_alignment(scheme, queries[q], targets[t]);
                    text += fmt::format("q{}\tt{}\t{}\t{:.2e}\t{}\t{}\t{}\n", q, t, -negated, evalue,
                                        path.query_begin + 1, path.target_end, path.columns.size());
                }
            }
        }
        return text;
    }

    scratch directory;
    generator random{1};
    recorder heard;
    std::vector<std::string> queries;
    std::vector<std::string> targets;
    scoring_scheme scheme = blosum62();
    search_options options;
    search_summary summary;
};

TEST_P(Search, ReportsTheBestHitsThatPassTheEvalueWhateverTheSchedule) {
    options.report = io::tabular_format("qseqid sseqid score evalue qstart send length");
    for (const std::size_t max_hits : {std::size_t{1}, std::size_t{15}, hit_filter::unlimited}) {
        for (const double max_evalue : {1e-40, 0.1, 10.0, std::numeric_limits<double>::infinity()}) {
            make_inputs(8, 150);
            shuffle_schedule();
            options.filter = {.max_hits = max_hits, .max_evalue = max_evalue};
            ASSERT_EQ(run(), best_hits()) << max_hits << " hits, E " << max_evalue;
        }
    }
}

TEST_P(Search, KeepsQueriesInOrderAcrossBatches) {
    make_inputs(1100, 10);
    options.report = io::tabular_format("qseqid sseqid score evalue qstart send length");
    options.chunk_size = 7;
    EXPECT_EQ(run(), best_hits());
}

TEST_P(Search, WritesEveryScoreInDatabaseOrderWhateverTheSchedule) {
    make_inputs(600, 20);
    std::string expected;
    std::uint64_t cells = 0;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        for (std::size_t q = 0; q < queries.size(); ++q) {
            expected += fmt::format("q{}\tt{}\t{}\n", q, t, reference_score(scheme, queries[q], targets[t]));
            cells += queries[q].size() * targets[t].size();
        }
    }
    for (int trial = 0; trial < 6; ++trial) {
        shuffle_schedule();
        ASSERT_TRUE(run() == expected) << "chunks of " << options.chunk_size;
        EXPECT_EQ(summary.cells, cells);
        EXPECT_NEAR(heard.share, 1, 1e-9);
    }
}

/// The best score over frames, and the first frame that has it.
std::pair<int, int> best_frame(const scoring_scheme& scheme, const std::string& query, const std::string& target,
                               io::program mode) {
    static const genetic_code code(1);
    std::pair best{0, 0};
    for (const int frame : mode == io::program::blastn ? std::vector{1, -1} : std::vector{1, 2, 3, -1, -2, -3}) {
        const std::string& dna = mode == io::program::tblastn ? target : query;
        std::string letters = frame < 0 ? io::reverse_complement(dna) : dna;
        if (mode != io::program::blastn) {
            letters = code.translate(letters.substr(std::min<std::size_t>(letters.size(), std::abs(frame) - 1)), false);
        }
        const int score = mode == io::program::tblastn ? reference_score(scheme, query, letters)
                                                       : reference_score(scheme, letters, target);
        best = score > best.first ? std::pair{score, frame} : best;
    }
    return best;
}

TEST_P(Search, TakesTheBestFrameInEveryMode) {
    using enum io::program;
    options.filter.max_evalue = std::numeric_limits<double>::infinity();
    for (const io::program mode : {blastn, blastx, tblastn}) {
        options.scoring.mode = mode;
        options.report =
            io::tabular_format(mode == blastx ? "qseqid sseqid score qframe" : "qseqid sseqid score sframe");
        scheme = mode == blastn ? scoring_scheme{nucleotide_matrix({}), {5, 2}} : blosum62();
        queries = random.proteins(30, 150);
        targets = random.proteins(60, 300);
        const auto to_dna = [&](std::string& sequence) { sequence = random.dna(sequence.size()); };
        std::ranges::for_each(mode == tblastn ? targets : queries, to_dna);
        if (mode == blastn) {
            std::ranges::for_each(targets, to_dna);
        }
        options.query_path = directory.write("q.fa", fasta(queries, "q"));
        options.database_paths = {directory.write("d.fa", fasta(targets, "t"))};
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
            options.chunk_size = chunk_size;
            std::vector<std::string> found = split(run(), '\n');
            std::ranges::sort(found);
            EXPECT_TRUE(found == expected) << io::name_of(mode) << " in chunks of " << chunk_size;
        }
    }
}

TEST_P(Search, FindsAGeneAcrossTheCutBetweenTwoPartsOfAChromosome) {
    const std::string gene = "TGGTGTCATTATCCTATGTTTCAAGAAAAATGGTGTGATCGTAATTGG";
    for (const io::program mode : {io::program::blastn, io::program::tblastn}) {
        // A part has 2^24 letters. In tblastn the first cut falls in the second frame, at 3 * 2^24 - length.
        const std::size_t length = mode == io::program::blastn ? 17'000'000 : 30'000'000;
        const std::size_t at = mode == io::program::blastn ? (1U << 24U) - 20 : 3 * (1U << 24U) - length - 20;
        directory.write("d.fa", ">chr\n" + std::string(length, 'A').replace(at, gene.size(), gene));
        options.database_paths = {directory.path("d.fa")};
        options.query_path = directory.write(
            "q.fa", ">q\n" + (mode == io::program::blastn ? io::reverse_complement(gene) : "WCHYPMFQEKWCDRNW"));
        options.scoring.mode = mode;
        options.report = io::tabular_format("pident sstart send");
        const auto [start, end] = mode == io::program::blastn ? std::pair(at + 48, at + 1) : std::pair(at + 1, at + 48);
        EXPECT_EQ(run(), fmt::format("100.000\t{}\t{}\n", start, end));
    }
}

TEST_P(Search, TakesSeventyThousandTinyQueries) {
    options.query_path = directory.write("q.fa", fasta({70'000, "WC"}, "q"));
    options.database_paths = {directory.write("d.fa", ">t\nMWCK\n")};
    options.report = io::tabular_format("qseqid score sstart");
    const std::vector<std::string> lines = split(run(), '\n');
    ASSERT_EQ(lines.size(), 70'000);
    EXPECT_EQ(lines.back(), "q69999\t20\t2");
}

TEST_P(Search, SaysHowManyQueriesTheHitLimitCut) {
    options.query_path = directory.write("q.fa", ">two\nWWWWWWWWWW\n>one\nCCCCCCCCCC\n");
    options.database_paths = {directory.write("d.fa", ">a\nWWWWWWWWW\n>b\nWWWWWWWW\n>c\nCCCCCCCC\n")};
    options.report = io::tabular_format("sseqid");
    options.filter.max_hits = 1;
    EXPECT_EQ(run(), "a\nc\n");
    EXPECT_THAT(heard.messages, testing::HasSubstr("1 of 2 queries"));
}

TEST_P(Search, RefusesAQueryWhoseScoresCouldOverflow) {
    options.scoring.matrix = directory.write("matrix", "W\nW 1000000\n");
    options.query_path = directory.write("q.fa", fasta({std::string(2147, 'W')}, "q"));
    options.database_paths = {options.query_path};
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
