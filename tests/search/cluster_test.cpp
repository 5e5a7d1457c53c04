// Helpers on threads of this process. app/mpi_test.py has them on ranks.
#include "search/hosts/cluster.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "app/option_values.hpp"
#include "search/mode.hpp"
#include "search/search.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/pipe_pair.hpp"
#include "tests/support/program.hpp"
#include "tests/support/recorder.hpp"

namespace swsearch::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Cluster : public testing::Test {
protected:
    Cluster() {
        options.devices = {
            .choose = device_choice::rule::listed, .list = {device_choice::cpu}, .simd = "", .gpu_memory = {}};
        options.chunk_size = 9;
        options.wait_tasks = 1000;
        app::parse_format("6", options);
    }

    void make_inputs(io::program mode) {
        const auto sequences = [&](bool nucleotides, std::size_t count) {
            std::vector<std::string> made(count);
            std::ranges::generate(made, [&] {
                return nucleotides ? random.dna(random.length(900)) : random.protein(random.length(300));
            });
            return made;
        };
        options.scoring.mode = mode;
        options.query_path = directory.write("q.fa", fasta(sequences(has_nucleotide_queries(mode), 8), "q"));
        options.database_paths = {directory.write("a.fa", fasta(sequences(has_nucleotide_targets(mode), 100), "a")),
                                  directory.write("b.fa", fasta(sequences(has_nucleotide_targets(mode), 50), "b"))};
    }

    void pack() {
        for (std::string& path : options.database_paths) {
            io::output_file out(path + ".swdb");
            (void)pack_database({path}, out, heard);
            out.commit();
            path += ".swdb";
        }
    }

    /// The first view is the master's.
    std::string run(const std::vector<host_view>& views) {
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
        search_options own = options;
        cluster hosts(links, views.front(), true, own);
        io::output_file out(directory.path("out"));
        summary = search(own, out, heard, {.hosts = links.empty() ? nullptr : &hosts});
        out.commit();
        return read_file(directory.path("out"));
    }

    const std::vector<host_view> three{{"a", "", 1}, {"b", "", 1}, {"c", "", 1}};
    scratch directory;
    generator random{11};
    search_options options;
    recorder heard;
    search_summary summary{};
};

TEST_F(Cluster, GivesOneAnswerInEveryModeWhetherItSendsOrSharesTheDatabase) {
    using enum io::program;
    for (const io::program mode : {blastp, blastn, blastx, tblastn}) {
        make_inputs(mode);
        const std::string expected = run({three.front()});
        EXPECT_EQ(run(three), expected);
        const std::uint64_t with_chunks = summary.devices[1].bytes_sent;
        pack();
        EXPECT_EQ(run(three), expected);
        EXPECT_GT(summary.devices[1].tasks, 0);
        // Now it gets only the queries, as every helper does.
        EXPECT_LT(summary.devices[1].bytes_sent, with_chunks);
        EXPECT_EQ(summary.devices[1].bytes_sent, summary.devices[2].bytes_sent);
    }
}

TEST_F(Cluster, DividesCoresThatProcessesShare) {
    make_inputs(io::program::blastp);
    run({{"a", "0-4", 5}, {"a", "0-4", 5}, {"a", "5-7", 3}, {"b", "0-4", 5}});
    std::vector<std::string> names(summary.devices.size());
    std::ranges::transform(summary.devices, names.begin(), &scheduling::device_usage::name);
    EXPECT_THAT(names, ElementsAre(HasSubstr("3 threads"), HasSubstr("2 threads"), HasSubstr("3 threads"),
                                   HasSubstr("5 threads")));
}

TEST_F(Cluster, FindsDamageAndWrongLettersInASharedDatabase) {
    make_inputs(io::program::blastn);
    const std::string filler = fasta(std::vector<std::string>(2000, "ACGT"), "t");
    options.database_paths = {directory.write("d.fa", filler + ">odd\nACGEF\n")};
    pack();
    EXPECT_THAT([&] { run(three); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("record 'odd': 'E'")));
    std::string bytes = read_file(options.database_paths[0]);
    bytes[bytes.find("ACGEF")] = 'C';
    directory.write("d.fa.swdb", bytes);
    EXPECT_THAT([&] { run(three); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("does not match its checksum")));
}

}  // namespace
}  // namespace swsearch::test
