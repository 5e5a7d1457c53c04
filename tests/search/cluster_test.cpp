// Helpers on threads of this process. app/mpi_test.py has them on ranks.
#include "search/hosts/cluster.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "search/plan/queries.hpp"
#include "search/search.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/pipe_pair.hpp"
#include "tests/support/search_rig.hpp"

namespace swsearch::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Cluster : public testing::Test, protected search_rig {
protected:
    Cluster() {
        settings.chunk_size = 9;
        settings.wait_tasks = 1000;
    }

    void make_inputs(io::search_mode mode) {
        const auto sequences = [&](bool nucleotides, std::size_t count) {
            std::vector<std::string> made(count);
            std::ranges::generate(made, [&] {
                return nucleotides ? random.dna(random.length(900)) : random.protein(random.length(300));
            });
            return made;
        };
        settings.scoring.mode = mode;
        query_path = directory.write("q.fa", fasta(sequences(has_nucleotide_queries(mode), 8), "q"));
        database_paths = {directory.write("a.fa", fasta(sequences(has_nucleotide_targets(mode), 100), "a")),
                          directory.write("b.fa", fasta(sequences(has_nucleotide_targets(mode), 50), "b"))};
    }

    void pack() {
        for (std::string& path : database_paths) {
            io::output_file out(path + ".swdb");
            (void)pack_database(file_database({path}), out, heard);
            out.commit();
            path += ".swdb";
        }
    }

    /// The first view is the master's.
    std::string run_with(const std::vector<host_view>& views) {
        std::deque<pipe_pair> wires(views.size() - 1);
        std::vector<scheduling::channel*> links;
        std::vector<std::jthread> helpers;
        for (pipe_pair& wire : wires) {
            links.push_back(&wire.near);
            helpers.emplace_back([&wire, &views, rank = links.size()](const std::stop_token& stop) {
                const std::stop_callback hang_up(stop, [&] { wire.far.inbox.close(); });
                help_search(wire.far, views[rank], static_cast<int>(rank));
            });
        }
        devices.divides_threads = true;
        cluster hosts(links, views.front(), {devices, database_paths}, heard);
        engine machine(hosts.own_devices(), &hosts);
        return hosts.shared() != nullptr ? run_on(machine, *hosts.shared())
                                         : run_on(machine, file_database(database_paths));
    }

    const std::vector<host_view> three{{"a", "", 1}, {"b", "", 1}, {"c", "", 1}};
    generator random{11};
};

TEST_F(Cluster, GivesOneAnswerInEveryModeWhetherItSendsOrSharesTheDatabase) {
    using enum io::search_mode;
    for (const io::search_mode mode : {blastp, blastn, blastx, tblastn}) {
        make_inputs(mode);
        settings.scoring.matrix = mode == blastn ? std::nullopt : std::optional("PAM70");
        const std::string expected = run_with({three.front()});
        EXPECT_EQ(run_with(three), expected);
        const std::uint64_t with_chunks = summary.devices[1].bytes_sent;
        pack();
        EXPECT_EQ(run_with(three), expected);
        EXPECT_GT(summary.devices[1].tasks, 0);
        // Now it gets only the queries, as every helper does.
        EXPECT_LT(summary.devices[1].bytes_sent, with_chunks);
        EXPECT_EQ(summary.devices[1].bytes_sent, summary.devices[2].bytes_sent);
    }
}

TEST_F(Cluster, SendsTheProfilesOfEachRound) {
    const std::vector<std::string> queries = random.proteins(4, 200);
    write_inputs(queries, random.targets(queries, 100, 200));
    settings.scoring.mode = io::search_mode::blastp;
    settings.iteration.rounds = 3;
    const std::string expected = run();
    EXPECT_EQ(run_with(three), expected);
    pack();
    EXPECT_EQ(run_with(three), expected);
    EXPECT_GT(summary.devices[1].tasks, 0);
}

TEST_F(Cluster, SharesTheAlignmentsOut) {
    const std::vector<std::string> queries{random.protein(3000)};
    std::vector<std::string> targets(50);
    std::ranges::generate(targets, [&] { return random.relative(queries[0]); });
    write_inputs(queries, targets);
    settings.chunk_size = targets.size();
    const std::string expected = run();
    // The scan is one task. A host that is slow to answer may get no other.
    std::uint64_t helped = 0;
    for (int trial = 0; trial < 20 && helped < 2; ++trial) {
        ASSERT_EQ(run_with(three), expected);
        helped = summary.devices[1].tasks + summary.devices[2].tasks;
    }
    EXPECT_GE(helped, 2);
}

TEST_F(Cluster, DividesCoresThatProcessesShare) {
    make_inputs(io::search_mode::blastp);
    run_with({{"a", "0-4", 5}, {"a", "0-4", 5}, {"a", "5-7", 3}, {"b", "0-4", 5}});
    std::vector<std::string> names(summary.devices.size());
    std::ranges::transform(summary.devices, names.begin(), &scheduling::device_usage::name);
    EXPECT_THAT(names, ElementsAre(HasSubstr("3 threads"), HasSubstr("2 threads"), HasSubstr("3 threads"),
                                   HasSubstr("5 threads")));
}

TEST_F(Cluster, FindsDamageAndWrongLettersInASharedDatabase) {
    make_inputs(io::search_mode::blastn);
    const std::string filler = fasta(std::vector<std::string>(2000, "ACGT"), "t");
    database_paths = {directory.write("d.fa", filler + ">odd\nACGEF\n")};
    pack();
    EXPECT_THAT([&] { run_with(three); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("record 'odd': 'E'")));
    std::string bytes = read_file(database_paths[0]);
    bytes[bytes.find("ACGEF")] = 'C';
    directory.write("d.fa.swdb", bytes);
    EXPECT_THAT([&] { run_with(three); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("does not match its checksum")));
}

}  // namespace
}  // namespace swsearch::test
