#include "search/resume/fingerprint.hpp"

#include <algorithm>
#include <string>
#include <vector>
#include "io/hash.hpp"
#include "io/residues.hpp"
#include "scheduler/message.hpp"
#include "search/options/option_table.hpp"

namespace swsearch {
namespace {

/// The options whose defaults or meaning have changed.
struct earlier_rules {
    std::uint64_t max_alignments;
    bool composition;
    bool ranks_by_evalue;
    int word_size;

    bool operator==(const earlier_rules&) const = default;
};

std::uint64_t earlier_output_hash(const search_plan& plan, std::string_view format_name, const earlier_rules& rules) {
    const hit_limits& limits = plan.settings.limits;
    const bool linear_gaps = plan.settings.scoring.linear_gaps;
    scheduling::message_writer output;
    output.put_list(format_name);
    output.put(std::uint64_t{limits.max_hits}, limits.evalue_limit(), limits.min_score,
               limits.database_residues.value_or(0));
    if (rules.max_alignments > 1 || rules.composition || rules.ranks_by_evalue || limits.keep_ties ||
        limits.min_identity + limits.min_query_cover + limits.min_target_cover + rules.word_size > 0) {
        output.put(rules.max_alignments, rules.composition, rules.ranks_by_evalue, limits.keep_ties,
                   limits.min_identity, limits.min_query_cover, limits.min_target_cover);
    }
    if (rules.word_size > 0 || limits.culling_limit > 0 || linear_gaps) {
        output.put(rules.word_size, std::uint64_t{limits.culling_limit}, linear_gaps);
    }
    if (const iteration_choice iteration = plan.settings.iteration; iteration.rounds > 1) {
        output.put(std::uint64_t{iteration.rounds}, iteration.inclusion_evalue);
    }
    // No earlier search had these.
    if (!limits.fit().is_local() || plan.settings.scoring.sensitive == true) {
        output.put(limits.align);
    }
    return io::hash(output.take());
}

/// Half points were doubled before ambiguity codes were rounded.
substitution_matrix earlier_matrix(const search_method& method) {
    const int unit = method.shown.score_unit;
    if (unit == 1) {
        return method.scheme.matrix;
    }
    substitution_matrix matrix =
        nucleotide_matrix({unit * method.shown.scores.reward, unit * method.shown.scores.penalty});
    if (method.scheme.matrix.masks_lower_case()) {
        matrix.mask_lower_case();
    }
    return matrix;
}

/// The same command first, with the defaults of swsearch itself and then of BLAST+'s names.
std::vector<earlier_rules> readings_of(const search_plan& plan) {
    const hit_limits& limits = plan.settings.limits;
    const bool has_profiles = !plan.alignments.empty() || plan.settings.iteration.rounds > 1;
    const bool composition = has_profiles || limits.composition.value_or(false);
    const bool ranks_by_evalue = limits.rank ? limits.rank == rank_by::evalue : composition;
    std::vector<earlier_rules> readings;
    // Only megablast had words.
    for (const int word_size : {limits.word_size, 0}) {
        readings.push_back({limits.max_alignments.value_or(1), composition, ranks_by_evalue, word_size});
        readings.push_back({limits.max_alignments.value_or(limits.plain ? 1 : hit_limits::unlimited),
                            has_profiles || limits.wants_composition(), limits.wants_evalue_rank(), word_size});
    }
    return readings;
}

/// Where ranks are provisional, the lists were cut or thinned by rules that have changed.
still_valid validity_of(const search_plan& plan, std::string_view format_name, std::uint64_t version,
                        const earlier_rules& saved) {
    const hit_rules& now = plan.rules;
    if (!plan.needs) {
        return still_valid::all;
    }
    if (now.are_ranks_provisional || saved != earlier_rules{now.max_alignments, false, now.ranks_by_evalue, 0}) {
        return still_valid::nothing;
    }
    // Version 1's release wrote other E-values for translated searches, and another format 0.
    const bool translates = plan.method.queries.translates() || plan.method.targets.translates();
    const bool was_wrong =
        version == 1 && (translates || io::split_words(format_name) == std::vector<std::string>{"0"});
    // Long alignments hid their whole boxes.
    return was_wrong || now.max_alignments > 1 ? still_valid::candidates : still_valid::all;
}

/// What the rules that changed after version 3 leave of a checkpoint.
still_valid validity_since_three(const search_plan& plan, std::string_view format_name, std::uint64_t version) {
    // Up to version 4, the gaps in a repeat lowered the significance of the DNA beside it.
    if (plan.method.mode == io::search_mode::blastn && plan.rules.composition && plan.needs) {
        return still_valid::nothing;
    }
    if (version == 4) {
        return still_valid::all;
    }
    // Up to version 3, profiles were made and judged in another way, and A3M had repeated rows.
    if (plan.has_profiles()) {
        return still_valid::nothing;
    }
    return format_name == "a3m" && !plan.settings.limits.plain ? still_valid::candidates : still_valid::all;
}

}  // namespace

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

earlier_search as_earlier_search(const search_plan& plan, std::string_view format_name, std::uint64_t version,
                                 const fingerprint& saved) {
    const fingerprint now = fingerprint_of(plan, format_name);
    earlier_search found{.search = now, .valid = still_valid::nothing};
    // Up to version 3, a Stockholm file's query was its first row.
    if (version <= 3 && std::ranges::any_of(plan.alignments, [](const auto& one) { return one->is_consensus; })) {
        found.search.queries = saved.queries;
    }
    if (version >= 3) {
        found.valid = validity_since_three(plan, format_name, version);
        return found;
    }
    found.search.scoring = scoring_hash(plan, earlier_matrix(plan.method));
    // The defaults under BLAST+'s names have changed, so such a search starts again whatever its options were.
    if (plan.settings.limits.as_blast && plan.needs) {
        found.search.scoring = saved.scoring;
        found.search.output = saved.output;
        return found;
    }
    for (const earlier_rules& rules : readings_of(plan)) {
        found.search.output = earlier_output_hash(plan, format_name, rules);
        if (found.search.output == saved.output) {
            found.valid = saved.scoring == now.scoring ? std::max(validity_of(plan, format_name, version, rules),
                                                                  validity_since_three(plan, format_name, version))
                                                       : found.valid;
            break;
        }
    }
    return found;
}

}  // namespace swsearch
