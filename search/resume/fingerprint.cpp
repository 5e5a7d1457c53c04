#include "search/resume/fingerprint.hpp"

#include "io/hash.hpp"
#include "scheduler/message.hpp"

namespace swsearch {

fingerprint fingerprint_of(const search_plan& plan, std::string_view format_name) {
    const search_method& method = plan.method;
    scheduling::message_writer scoring;
    const scoring_choice& choice = plan.settings.scoring;
    scoring.put(method.mode, method.scheme.gaps, choice.strand, choice.query_code, choice.database_code);
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*a";
    for (const char query : letters) {
        for (const char target : letters) {
            scoring.put(method.scheme.matrix.by_letter(query, target));
        }
    }

    scheduling::message_writer output;
    const hit_limits& limits = plan.settings.limits;
    output.put_list(format_name);
    output.put(std::uint64_t{limits.max_hits}, limits.evalue_limit(), limits.min_score,
               limits.database_residues.value_or(0));
    // Left out where they change nothing, so that the first release's checkpoints match.
    if (limits.has_further_alignments() || limits.composition || limits.ranks_by_evalue() || limits.keep_ties ||
        limits.has_shape_limits()) {
        output.put(std::uint64_t{limits.alignment_limit()}, limits.composition, limits.ranks_by_evalue(),
                   limits.keep_ties, limits.min_identity, limits.min_query_cover, limits.min_target_cover);
    }
    if (limits.min_identical_run > 0 || limits.culling_limit > 0 || choice.linear_gaps) {
        output.put(limits.min_identical_run, std::uint64_t{limits.culling_limit}, choice.linear_gaps);
    }
    if (const iteration_choice iteration = plan.settings.iteration; iteration.rounds > 1) {
        output.put(std::uint64_t{iteration.rounds}, iteration.inclusion_evalue);
    }
    std::uint64_t queries = plan.queries.hash();
    for (const auto& alignment : plan.alignments) {
        queries = io::hash(std::to_string(alignment->rows.size()), queries);
        for (const std::string& row : alignment->rows) {
            queries = io::hash(row, queries);
        }
    }
    return {.queries = queries, .scoring = io::hash(scoring.take()), .output = io::hash(output.take()), .database = 0};
}

}  // namespace swsearch
