#include "search/resume/fingerprint.hpp"

#include "io/hash.hpp"
#include "io/input_file.hpp"
#include "scheduler/message.hpp"

namespace swsearch {

fingerprint fingerprint_of(const search_options& options, const search_method& method,
                           const io::sequence_chunk& queries) {
    std::uint64_t of_queries = 0;
    for (std::size_t query = 0; query < queries.size(); ++query) {
        of_queries = io::hash(queries.residues[query], io::hash(queries.headers[query], of_queries));
    }

    scheduling::message_writer scoring;
    const scoring_choice& choice = options.scoring;
    scoring.put(method.mode, method.scheme.gaps, choice.strand, choice.query_code, choice.database_code);
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*a";
    for (const char query : letters) {
        for (const char target : letters) {
            scoring.put(method.scheme.matrix.by_letter(query, target));
        }
    }

    scheduling::message_writer output;
    const hit_filter& filter = options.filter;
    output.put_list(options.format_name);
    output.put(std::uint64_t{filter.max_hits}, filter.max_evalue.value_or(hit_filter::default_evalue), filter.min_score,
               filter.database_residues.value_or(0));
    return {
        .queries = of_queries, .scoring = io::hash(scoring.take()), .output = io::hash(output.take()), .database = 0};
}

std::uint64_t hash_files(const std::vector<std::string>& paths, const std::stop_token& stop) {
    std::uint64_t hash = 0;
    std::string block(std::size_t{1} << 20U, '\0');
    for (const std::string& path : paths) {
        io::input_file file(path);
        for (std::size_t count = 1; count > 0 && !stop.stop_requested();) {
            count = file.read(block);
            hash = io::hash({block.data(), count}, hash);
        }
    }
    return hash;
}

}  // namespace swsearch
