#include "tests/support/search_rig.hpp"

#include "search/database/file_database.hpp"
#include "search/options/option_values.hpp"
#include "search/sinks/file_output.hpp"

namespace swsearch::test {

void search_rig::write_inputs(const std::vector<std::string>& queries, const std::vector<std::string>& targets) {
    query_path = directory.write("q.fa", fasta(queries, "q"));
    database_paths = {directory.write("d.fa", fasta(targets, "t"))};
}

void search_rig::search_into(io::output_file& out, engine& machine, const database& targets, const search_aids& aids) {
    const query_set queries = (queries_are_alignments ? read_aligned_queries : read_queries)({query_path}, heard);
    summary =
        swsearch::search_into({out, format, parse_format(format), "d"}, machine, targets, queries, settings, aids);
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
