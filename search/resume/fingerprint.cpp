#include "search/resume/fingerprint.hpp"

#include "io/hash.hpp"
#include "scheduler/message.hpp"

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
    scheduling::message_writer output;
    const hit_limits& limits = plan.settings.limits;
    output.put_list(format_name);
    output.put(std::uint64_t{limits.max_hits}, limits.evalue_limit(), limits.min_score,
               limits.database_residues.value_or(0));
    output.put(limits.keep_ties, limits.min_identity, limits.min_query_cover, limits.min_target_cover, limits.word_size,
               std::uint64_t{limits.culling_limit}, plan.settings.scoring.linear_gaps);
    const hit_rules& rules = plan.rules;
    output.put(std::uint64_t{rules.max_alignments}, rules.composition, rules.ranks_by_evalue,
               rules.alignments.max_drop);
    output.put(std::uint64_t{plan.settings.iteration.rounds}, plan.settings.iteration.inclusion_evalue);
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
