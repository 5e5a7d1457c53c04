#include "search/resume/fingerprint.hpp"

#include "io/hash.hpp"
#include "scheduler/message.hpp"
#include "search/options/option_table.hpp"

namespace swsearch {

std::uint64_t scoring_hash(const search_plan& plan, const substitution_matrix& matrix) {
    const search_method& method = plan.method;
    scheduling::message_writer scoring;
    const scoring_choice& choice = plan.settings.scoring;
    scoring.put(method.mode, method.scheme.gaps, choice.strand, choice.query_code, choice.database_code);
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*a";
    for (const char query : letters) {
        for (const char target : letters) {
            scoring.put(matrix.by_letter(query, target));
        }
    }
    return io::hash(scoring.take());
}

fingerprint fingerprint_of(const search_plan& plan, std::string_view format_name) {
    // With its defaults filled in, a search has one text however it was spelled.
    search_settings settings = plan.settings;
    settings.limits.plain = false;
    settings.limits.max_evalue = settings.limits.evalue_limit();
    settings.limits.max_alignments = plan.rules.max_alignments;
    settings.limits.composition = plan.rules.composition;
    settings.limits.rank = plan.rules.ranks_by_evalue ? rank_by::evalue : rank_by::score;
    settings.limits.max_drop = plan.rules.alignments.max_drop;
    scheduling::message_writer output;
    output.put_list(format_name).put_list(values_that_matter(settings)).put(plan.method.shown.score_unit);
    std::uint64_t queries = plan.queries.hash();
    for (const auto& alignment : plan.alignments) {
        queries = io::hash(std::to_string(alignment->rows.size()), queries);
        for (const std::string& row : alignment->rows) {
            queries = io::hash(row, queries);
        }
    }
    return {.queries = queries,
            .scoring = scoring_hash(plan, plan.method.scheme.matrix),
            .output = io::hash(output.take()),
            .database = 0};
}

}  // namespace swsearch
