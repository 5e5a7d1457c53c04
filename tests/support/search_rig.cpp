#include "tests/support/search_rig.hpp"

#include "search/database/file_database.hpp"
#include "search/output/destination.hpp"

namespace swsearch::test {

void search_rig::write_inputs(const std::vector<std::string>& queries, const std::vector<std::string>& targets) {
    query_path = directory.write("q.fa", fasta(queries, "q"));
    database_paths = {directory.write("d.fa", fasta(targets, "t"))};
}

void search_rig::search_into(io::output_file& out, engine& machine, const database& targets,
                             const search_hooks& hooks) {
    const query_set queries =
        queries_are_alignments ? read_aligned_queries({query_path}, heard) : read_queries({query_path}, heard);
    summary = swsearch::search_into(out, output_format(format), "d", machine, targets, queries, settings, hooks);
}

std::string search_rig::run_on(engine& machine, const database& targets) {
    io::output_file out(directory.path("out"));
    search_into(out, machine, targets, {.listener = heard});
    out.commit();
    return read_file(directory.path("out"));
}

std::string search_rig::run() {
    engine machine(devices);
    return run_on(machine, file_database(database_paths));
}

}  // namespace swsearch::test
