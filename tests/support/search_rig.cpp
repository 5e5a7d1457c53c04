#include "tests/support/search_rig.hpp"

#include "app/option_values.hpp"
#include "search/database/file_database.hpp"
#include "search/sinks/report_sink.hpp"

namespace swsearch::test {

void search_rig::write_inputs(const std::vector<std::string>& queries, const std::vector<std::string>& targets) {
    query_path = directory.write("q.fa", fasta(queries, "q"));
    database_paths = {directory.write("d.fa", fasta(targets, "t"))};
}

void search_rig::search_into(io::output_file& out, engine& machine, const database& targets, const search_aids& aids) {
    const query_set queries = read_queries({query_path}, heard);
    if (const auto report = app::parse_format(format)) {
        report_sink lines(report, "d", out, machine.threads());
        summary = search(machine, targets, queries, settings, lines, aids);
    } else {
        const auto scores = format == "npy" ? io::score_matrix(out) : io::score_lines(out);
        summary = score_all(machine, targets, queries, settings, *scores, aids);
    }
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
