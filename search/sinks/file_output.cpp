#include "search/sinks/file_output.hpp"

#include "io/text.hpp"
#include "search/sinks/report_sink.hpp"

namespace swsearch {

search_summary search_into(const file_output& out, engine& machine, const database& targets, const query_set& queries,
                           const search_settings& settings, const search_aids& aids) {
    if (out.report) {
        report_sink report(out.report, out.database_name, out.file, machine.threads());
        return search(machine, targets, queries, settings, report, aids);
    }
    const bool is_matrix = io::split_words(out.format_name).front() == "npy";
    const auto scores = is_matrix ? io::score_matrix(out.file) : io::score_lines(out.file);
    return score_all(machine, targets, queries, settings, *scores, aids);
}

}  // namespace swsearch
