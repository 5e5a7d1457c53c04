#include "search/plan/search_plan.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/error.hpp"
#include "search/engine/engine.hpp"
#include "search/plan/calibration.hpp"
#include "search/plan/profile_maker.hpp"
#include "search/plan/queries.hpp"
#include "search/request/settings.hpp"

namespace swsearch {
namespace {

bool has_profiles(const query_set& queries, const search_settings& settings) {
    return !queries.alignments.empty() || settings.iteration.rounds > 1 || settings.wants_context();
}

search_settings with_limits(search_settings settings, const hit_limits& limits) {
    settings.limits = limits;
    return settings;
}

/// A biased profile finds many false hits, so --plain leaves composition and its rank on for profiles.
search_settings with_defaults_of_profiles(search_settings settings, const query_set& queries) {
    if (hit_limits& limits = settings.limits; has_profiles(queries, settings) && limits.composition != false) {
        limits.composition = true;
        limits.rank = limits.rank.value_or(rank_by::evalue);
    }
    return settings;
}

/// The mode is told from the queries of all shards, so that they agree.
search_method method_for(const query_set& all, const database_sample& sample, const search_settings& settings,
                         std::optional<io::report_needs> needs, engine& machine, observer& listener) {
    const io::search_mode mode = settle_mode(settings.scoring.mode, all.records, sample, listener);
    if (has_profiles(all, settings)) {
        if (has_nucleotide_queries(mode)) {
            throw usage_error(fmt::format("{} is for protein queries, not for {}; --mode chooses another search",
                                          !all.alignments.empty()         ? "--profile"
                                          : settings.iteration.rounds > 1 ? "--iterations"
                                                                          : "--sensitive",
                                          io::name_of(mode)));
        }
        require_within(all.records, most_profile_positions, all.name);
        // Profiles are made with the statistics, even where only scores are reported.
        needs = needs.value_or(io::report_needs());
    }
    // One false hit can corrupt a profile, so making one always takes the rule for composition.
    search_settings for_method = settings;
    if (has_profiles(all, settings)) {
        for_method.limits.composition = true;
    }
    search_method method = choose_method(mode, for_method, needs, machine, listener);
    if (has_nucleotide_queries(mode)) {
        require_nucleotides(all.records, mode);
    }
    return method;
}

}  // namespace

search_plan::search_plan(const query_set& all, const database_sample& sample, const search_settings& chosen,
                         std::optional<io::report_needs> asked, engine& machine, observer& listener,
                         const std::stop_token& stop)
    : search_plan(all, shard_of(all, chosen.shard), sample, chosen, asked, machine, listener, stop) {}

search_plan::search_plan(const query_set& all, query_set own, const database_sample& sample,
                         const search_settings& chosen, std::optional<io::report_needs> asked, engine& machine,
                         observer& listener, const std::stop_token& stop)
    : settings(with_defaults_of_profiles(chosen, all)),
      needs(asked),
      method(method_for(all, sample, settings, asked, machine, listener)),
      query_name(all.name),
      queries_of_all_shards(all.records.size()),
      queries(std::move(own.records)),
      alignments(std::move(own.alignments)),
      contexts(settings.iteration.rounds > 1 ? queries.size() : 0),
      own_rows(make_profiles(queries, alignments, contexts, method, machine, stop)),
      // Rounds have plans of their own.
      calibrations(needs && settings.iteration.rounds == 1 ? calibrate(queries, own_rows, method, machine, stop)
                                                           : std::vector<score_line>()) {}

search_plan::search_plan(const search_plan& whole, io::sequence_chunk some, std::vector<position_scores> profiles,
                         const hit_limits& limits, std::optional<io::report_needs> asked, std::size_t number,
                         engine& machine, const std::stop_token& stop)
    : settings(with_limits(whole.settings, limits)),
      needs(asked),
      method(whole.method),
      query_name(whole.query_name),
      queries_of_all_shards(whole.queries_of_all_shards),
      queries(std::move(some)),
      own_rows(std::move(profiles)),
      calibrations(needs ? calibrate(queries, own_rows, method, machine, stop) : std::vector<score_line>()),
      round(number) {}

std::vector<int> search_plan::find_exact_copy_scores() const {
    // Chance finds shorter peptides whole, so their E-values must count all of the target.
    constexpr double least_bits = 100;
    std::vector<int> scores;
    if (!rules.composition || has_nucleotide_queries(method.mode) || !method.significance) {
        return scores;
    }
    for (std::size_t query = 0; query < queries.size(); ++query) {
        const bool is_profile = !own_rows.empty() && own_rows[query];
        const profile rows(method.scheme, queries.residues[query],
                           is_profile ? std::span(*own_rows[query]) : std::span<const score_row>());
        int score = 0;
        for (std::size_t position = 0; position < rows.size(); ++position) {
            score += rows.letters()[position] == '*' ? 0 : rows.score(position, rows.letters()[position]);
        }
        scores.push_back(method.significance->bits(score, calibration(query)) < least_bits ? INT_MAX : score);
    }
    return scores;
}

}  // namespace swsearch
