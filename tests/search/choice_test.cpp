// Further alignments, drops, words, composition, ranks and limits, against a choice by brute force.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cctype>
#include <cmath>
#include <map>

#include "align_kernels/traceback/reference.hpp"
#include "io/residues.hpp"
#include "search/database/file_database.hpp"
#include "search/plan/queries.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/program.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

std::string line_of(std::size_t query, std::size_t target, const hsp& one) {
    return fmt::format("q{} t{} {} {}/{} {}-{} {}-{} {:.6e}\n", query, target, one.score, one.query_frame,
                       one.target_frame, one.query.begin, one.query.end, one.target.begin, one.target.end, one.evalue);
}

struct listing_sink final : sink {
    [[nodiscard]] io::report_needs needs() const override { return {}; }
    void begin(std::shared_ptr<const search_plan> made, bool /*resumes*/) override { plan = std::move(made); }

    void take(std::vector<query_result> results) override {
        for (const query_result& result : results) {
            for (const hit& found : result.hits) {
                for (const hsp& one : found.alignments) {
                    text += line_of(result.query, found.number, one);
                }
            }
            text += result.first_cut ? "cut\n" : "";
        }
    }

    std::shared_ptr<const search_plan> plan;
    std::string text;
};

/// The rules of docs/scoring.md, with no floors, windows or rounds.
struct brute_force {
    const search_plan& plan;
    const std::vector<std::string>& targets;
    database_size size;

    static std::string frame_of(const frame_set& frames, std::string_view letters, int frame) {
        const auto length = static_cast<std::uint32_t>(frames.frame_length(letters.size(), frame));
        return length == 0 ? "" : frames.read(frames.source(letters.size(), frame, {0, length}).of(letters), frame);
    }

    [[nodiscard]] std::tuple<double, double> key_of(const hsp& one) const {
        return plan.rules.ranks_by_evalue ? std::tuple(one.evalue, one.discount - one.score)
                                          : std::tuple(0.0, -1.0 * one.score);
    }

    [[nodiscard]] bool has_shape(std::string_view query, std::string_view target, const alignment& path,
                                 pair_lengths whole) const {
        const hit_limits& limits = plan.settings.limits;
        const auto plain = [&](char letter) {
            return plan.method.mode == io::search_mode::blastn && std::toupper(letter) == 'U' ? 'T'
                                                                                              : std::toupper(letter);
        };
        double identities = 0;
        std::size_t i = path.query_begin;
        std::size_t j = path.target_begin;
        for (const char kind : path.columns) {
            identities += kind == alignment::pair && plain(query[i]) == plain(target[j]) ? 1 : 0;
            i += kind == alignment::target_only ? 0 : 1;
            j += kind == alignment::query_only ? 0 : 1;
        }
        const auto percent = [](std::size_t letters, const frame_set& frames, std::size_t length) {
            return 100.0 * static_cast<double>(letters * (frames.translates() ? 3 : 1)) / static_cast<double>(length);
        };
        return 100 * identities / static_cast<double>(path.columns.size()) >= limits.min_identity &&
               percent(i - path.query_begin, plan.method.queries, whole.query) >= limits.min_query_cover &&
               percent(j - path.target_begin, plan.method.targets, whole.target) >= limits.min_target_cover;
    }

    /// All that pass the limits other than that on E-values, the best first.
    [[nodiscard]] std::vector<hsp> alignments(std::string_view query, const std::string& target) const {
        const search_method& method = plan.method;
        alignment_rules rules = plan.rules.alignments;
        rules.least_score = plan.settings.limits.min_score * method.shown.score_unit;
        rules.most = SIZE_MAX;
        std::vector<hsp> all;
        int best_score = 0;
        pair_lengths lengths{};
        for (const int query_frame : method.queries.frames()) {
            const std::string letters = frame_of(method.queries, query, query_frame);
            const profile rows(method.scheme, letters);
            for (const int target_frame : method.targets.frames()) {
                const std::string columns = frame_of(method.targets, target, target_frame);
                if (const int score = reference_score(rows, columns); score > best_score) {
                    best_score = score;
                    lengths = {letters.size(), columns.size()};
                }
                for (const auto& [score, path] : reference_alignments(rows, columns, rules)) {
                    const auto range = [](std::uint32_t begin, std::uint32_t end) { return letter_range{begin, end}; };
                    const double fair = plan.rules.composition
                                            ? method.composition.value().fair_score(rows, columns, path, score)
                                            : score;
                    if (has_shape(letters, columns, path, {query.size(), target.size()})) {
                        all.push_back({.score = score,
                                       .query_frame = query_frame,
                                       .target_frame = target_frame,
                                       .query = range(path.query_begin, path.query_end),
                                       .target = range(path.target_begin, path.target_end),
                                       .discount = score - fair});
                    }
                }
            }
        }
        for (hsp& one : all) {
            one.evalue = method.significance.value().evalue({one.score, one.discount}, lengths, size);
        }
        std::ranges::sort(all, {}, [this](const hsp& one) {
            return std::tuple(key_of(one), -one.score, frame_order(one.query_frame * one.target_frame), one.target.end,
                              one.query.end);
        });
        return all;
    }

    [[nodiscard]] std::string hits_of(std::size_t query) const {
        const hit_limits& limits = plan.settings.limits;
        const auto fails = [&](const hsp& one) { return one.evalue > limits.evalue_limit(); };
        std::vector<std::pair<std::size_t, std::vector<hsp>>> pairs;
        for (std::size_t target = 0; target < targets.size(); ++target) {
            std::vector<hsp> all = alignments(plan.queries.residues[query], targets[target]);
            if (plan.rules.ranks_by_evalue) {
                std::erase_if(all, fails);
            }
            if (!all.empty()) {
                pairs.emplace_back(target, std::move(all));
            }
        }
        const auto key = [this](const auto& pair) { return key_of(pair.second.front()); };
        std::ranges::stable_sort(pairs, {}, key);
        std::string text;
        for (std::size_t place = 0; place < pairs.size(); ++place) {
            std::string lines;
            std::size_t shown = 0;
            for (const hsp& one : pairs[place].second) {
                lines +=
                    !fails(one) && shown++ < plan.rules.max_alignments ? line_of(query, pairs[place].first, one) : "";
            }
            if (place >= limits.max_hits && !(limits.keep_ties && key(pairs[place]) == key(pairs[place - 1]))) {
                return text + (lines.empty() ? "" : "cut\n");
            }
            text += lines;
        }
        return text;
    }
};

class Choice : public testing::TestWithParam<int>, protected search_rig {
protected:
    void SetUp() override {
        if (const std::string reason = GetParam() == device_choice::cpu ? "" : why_no_gpu(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
        devices.list = {GetParam()};
        machine.emplace(devices);
    }

    /// A gene or a repeat, in as many copies as asked for, on either strand, with unrelated letters between them.
    std::string with_copies(bool nucleotides, int copies, std::size_t spacing) {
        const auto unrelated = [&](std::size_t length) {
            return nucleotides ? random.dna(length) : random.protein(length);
        };
        std::string made = unrelated(random.length(spacing));
        for (; copies > 0; --copies) {
            std::string copy = (random.between(0, 2) == 0 ? repeat : gene).substr(3 * random.length(6));
            for (int changes = random.between(0, 3); changes > 0; --changes) {
                copy[random.length(copy.size()) - 1] = 'A';
            }
            if (random.between(0, 2) == 0) {
                copy.insert(copy.size() / 6 * 3, 3 * random.length(4), 'C');
            }
            made += !nucleotides                ? genetic_code(1).translate(copy, false)
                    : random.between(0, 1) == 0 ? copy
                                                : io::reverse_complement(copy);
            made += unrelated(random.length(spacing));
        }
        return made;
    }

    void expect_brute_force(const std::vector<std::string>& queries, const std::vector<std::string>& targets) {
        write_inputs(queries, targets);
        listing_sink found;
        search(machine.value(), file_database(database_paths), read_queries({query_path}, heard), settings, found,
               {heard});
        brute_force oracle{*found.plan, targets, {.sequences = targets.size()}};
        for (const std::string& target : targets) {
            oracle.size.residues += target.size();
        }
        std::string expected;
        for (std::size_t query = 0; query < queries.size(); ++query) {
            expected += oracle.hits_of(query);
        }
        lines += std::ranges::count(expected, '\n');
        ASSERT_EQ(found.text, expected);
    }

    generator random{13};
    std::string gene = "TGGTGTCATTATCCTATGTTTCAAGAAAAATGGTGTGATCGTAATTGGGGCCTGACCATCGCA";
    std::string repeat = "CAGCAGCAGCAGCAGCAGCCGCAGCAGCAGCAGCCGCAGCAGCAGCAGCAGCAG";
    std::optional<engine> machine;
    std::size_t lines = 0;
};

TEST_P(Choice, FollowsTheRulesInEveryModeWhateverTheOptionsAndChunks) {
    for (unsigned trial = 0; trial < 96; ++trial) {
        SCOPED_TRACE(trial);
        const auto mode = static_cast<io::search_mode>(trial % 4);
        // Few targets in many windows, or so many that lists are thinned.
        const bool are_long = trial / 4 % 2 == 0;
        std::vector<std::string> targets(are_long ? 2 : 60);
        for (std::string& target : targets) {
            target =
                with_copies(has_nucleotide_targets(mode), random.between(1, are_long ? 4 : 2), are_long ? 4000 : 20);
        }
        const std::vector<std::string> twins = targets;
        targets.insert(targets.end(), twins.begin(), twins.end());
        const auto either = [this] { return random.between(0, 1) == 0; };
        settings.scoring.mode = mode;
        settings.chunk_size = random.length(targets.size());
        settings.limits = {.max_hits = random.length(12),
                           .max_evalue = std::pow(10.0, random.between(-9, 3)),
                           .min_score = random.between(22, 30),
                           .max_alignments = std::array<std::size_t, 3>{1, 3, hit_limits::unlimited}.at(trial % 3),
                           .composition = either(),
                           .rank = random.between(0, 2) == 0 ? rank_by::score : rank_by::evalue,
                           .max_drop = random.between(0, 3) == 0 ? INFINITY : random.between(3, 14),
                           .keep_ties = either(),
                           .min_identity = either() ? 0.0 : random.between(85, 100),
                           .min_query_cover = random.between(0, 3) > 0 ? 0.0 : random.between(5, 30),
                           .min_target_cover = are_long || either() ? 0.0 : random.between(5, 50),
                           .word_size = mode == io::search_mode::blastn && either() ? random.between(10, 30) : 0};
        settings.scoring.linear_gaps = settings.limits.word_size % 2 == 1;
        expect_brute_force({with_copies(has_nucleotide_queries(mode), 2, 20)}, targets);
    }
    EXPECT_GT(lines, 300);
}

/// Once a list has been thinned, the scan skips scores too low for a place in it. A better target may have those too.
TEST_P(Choice, KeepsTheLesserAlignmentsOfATargetThatComesAfterTheFloorHasRisen) {
    const std::string weak = gene.substr(0, 27);
    std::vector<std::string> targets(3000, gene.substr(0, 48));
    targets.push_back(gene + std::string(9000, 'N') + weak + std::string(9000, 'N') + io::reverse_complement(weak));
    settings.chunk_size = 10;
    settings.limits = {.max_hits = 1, .max_evalue = 10, .min_score = 40, .composition = false};
    format = "6 sseqid sstart";
    for (const std::string& query : {gene, genetic_code(1).translate(gene, false)}) {
        write_inputs({query}, targets);
        EXPECT_EQ(run(), "t3000\t1\nt3000\t9064\nt3000\t18117\n");
    }
}

/// The scanner cuts such a query, not the targets.
TEST_P(Choice, FindsEveryCopyInALongQuery) {
    settings.scoring.mode = io::search_mode::blastn;
    settings.limits = {.max_evalue = 10, .min_score = 60, .composition = false};
    std::string query;
    for (int part = 0; part < 5; ++part) {
        query += random.dna(11'000) + with_copies(true, 2, 100);
    }
    expect_brute_force({query}, {gene, repeat});
    EXPECT_GE(lines, 8);
    settings.limits.word_size = 16;
    settings.limits.max_drop = 10;
    expect_brute_force({query}, {gene, repeat});
}

/// Only the windows of such a target are kept.
TEST_P(Choice, FindsEveryCopyInAChromosome) {
    std::string chromosome(1'500'000, 'A');
    std::string expected;
    for (const std::size_t at : {0, 3999, 4074, 700'002, 1'499'937}) {
        chromosome.replace(at, gene.size(), gene);
        expected += fmt::format("{}\n", at + 1);
    }
    format = "6 sstart";
    for (const std::string& query : {gene, genetic_code(1).translate(gene, false)}) {
        write_inputs({query}, {chromosome});
        settings.limits = {.max_evalue = 1e-7, .rank = rank_by::score};
        EXPECT_EQ(run(), expected);
        settings.limits = {.plain = true};
        EXPECT_EQ(run(), "1\n");
    }
}

TEST_P(Choice, LimitsIdentityAndCoverageOfEachAlignmentBeforeTheLimitOnHits) {
    std::string changed = gene;
    changed[30] = 'C';
    const std::string filler(200, 'N');
    write_inputs({gene}, {changed + filler + gene.substr(0, 40), gene.substr(0, 50)});
    format = "6 sseqid length";
    const auto with = [&](double hit_limits::* limit, double percent, std::size_t most_hits) {
        settings.limits = {.max_hits = most_hits, .max_evalue = 1e-9, .max_alignments = 5};
        settings.limits.*limit = percent;
        return run();
    };
    EXPECT_EQ(with(&hit_limits::min_identity, 98.4, 2), "t0\t63\nt0\t40\nt1\t50\n");
    EXPECT_EQ(with(&hit_limits::min_identity, 100, 2), "t1\t50\nt0\t40\n");
    EXPECT_EQ(with(&hit_limits::min_query_cover, 79, 2), "t0\t63\nt1\t50\n");
    EXPECT_EQ(with(&hit_limits::min_target_cover, 100, 2), "t1\t50\n");
    EXPECT_EQ(with(&hit_limits::min_target_cover, 100, 1), "t1\t50\n");
}

TEST_P(Choice, CountsAreTheStartOfTheFullListWithCullingToo) {
    std::vector<std::string> targets(40);
    std::ranges::generate(targets, [this] { return with_copies(true, 3, 30); });
    write_inputs({with_copies(true, 6, 30)}, targets);
    format = "6 sseqid qstart qend sstart send evalue";
    for (const std::size_t culling : {0, 1, 3}) {
        const hit_limits all{.max_evalue = 1e-3, .min_identity = 95, .culling_limit = culling};
        settings.limits = all;
        const std::vector<std::string> full = split(run(), '\n');
        ASSERT_GT(full.size(), 2);
        for (const auto& [most_hits, most_alignments] : {std::pair(1U, 1U), std::pair(2U, 9U), std::pair(30U, 2U)}) {
            std::map<std::string, std::size_t> seen;
            std::string expected;
            for (const std::string& line : full) {
                const std::size_t of_pair = ++seen[line.substr(0, line.find('\t'))];
                expected += seen.size() <= most_hits && of_pair <= most_alignments ? line + '\n' : "";
            }
            settings.limits.max_hits = most_hits;
            settings.limits.max_alignments = most_alignments;
            EXPECT_EQ(run(), expected) << "culling " << culling << ", -k " << most_hits;
        }
    }
}

TEST_P(Choice, ShowsFurtherAlignmentsUnderOneTargetAndAsSecondary) {
    write_inputs({gene}, {gene + std::string(200, 'N') + io::reverse_complement(gene)});
    settings.limits = {.max_evalue = 1e-9, .max_alignments = 5};
    const auto count = [&](const std::string& name, const std::string& pattern) {
        format = name;
        const std::vector<std::string> all = split(run(), '\n');
        return std::ranges::count_if(all, [&](const std::string& line) { return line.starts_with(pattern); });
    };
    EXPECT_EQ(count("0", "t0 "), 1);
    EXPECT_EQ(count("0", ">t0"), 1);
    EXPECT_EQ(count("0", " Score ="), 2);
    EXPECT_EQ(count("7", "# 2 hits found"), 1);
    EXPECT_EQ(count("sam", "q0\t0\t"), 1);
    EXPECT_EQ(count("sam", "q0\t272\t"), 1);
    EXPECT_EQ(count("6 sstrand", "minus"), 1);
}

INSTANTIATE_TEST_SUITE_P(, Choice, testing::Values(device_choice::cpu, 0),
                         [](const auto& instance) { return instance.param == 0 ? "gpu" : "cpu"; });

}  // namespace
}  // namespace swsearch::test
