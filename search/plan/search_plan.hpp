#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "search/letters/letter_census.hpp"
#include "search/plan/batches.hpp"
#include "search/plan/hit_rules.hpp"
#include "search/plan/method.hpp"
#include "search/plan/profile_maker.hpp"
#include "search/plan/queries.hpp"

namespace swsearch {

/// All that is settled before the first task of a round. It shares the queries' storage.
struct search_plan {
    /// Without `asked`, every score is wanted and no hits. Profiles take time to make, so a stop throws `interrupted`.
    search_plan(const query_set& all, const database_sample& sample, const search_settings& chosen,
                std::optional<io::report_needs> asked, engine& machine, observer& listener,
                const std::stop_token& stop = {});
    /// A round of that search, with some of its queries and a profile for each.
    search_plan(const search_plan& whole, io::sequence_chunk some, std::vector<position_scores> profiles,
                const hit_limits& limits, std::optional<io::report_needs> asked, std::size_t number, engine& machine,
                const std::stop_token& stop);

    /// The alignment that a query came with, or else the query alone.
    [[nodiscard]] io::stacked_alignment given_family(std::size_t query) const {
        return alignments.empty() ? io::stacked_alignment{.header = "", .query = std::string(queries.residues[query])}
                                  : *alignments[query];
    }
    [[nodiscard]] score_line calibration(std::size_t query) const {
        return calibrations.empty() ? score_line{} : calibrations[query];
    }
    /// Whether any round scores by profiles.
    [[nodiscard]] bool has_profiles() const { return !own_rows.empty() || settings.iteration.rounds > 1; }
    /// For a pair's statistics, from the frames of its best alignment.
    [[nodiscard]] pair_lengths lengths_of(std::size_t query, std::size_t target_length, int query_frame,
                                          int target_frame) const {
        return {.query = method.queries.frame_length(queries.residues[query].size(), query_frame),
                .target = method.targets.frame_length(target_length, target_frame),
                .exact_copy_score = exact_copy_score(query),
                .calibration = calibration(query)};
    }
    /// Whether a raw score passes the limit on E-values, or in a database that is not whole, still may.
    [[nodiscard]] bool passes(int score, pair_lengths lengths, database_size database) const {
        return !method.significance ||
               method.significance->evalue(score, lengths, database) <= settings.limits.evalue_limit();
    }
    /// Whether it fails that limit with every target of at least that length.
    [[nodiscard]] bool always_fails(int score, std::size_t query, database_size database,
                                    std::size_t shortest_target = 1) const {
        const pair_lengths least{.query = method.shortest_frame(queries.residues[query].size()),
                                 .target = std::max<std::size_t>(1, method.targets.frame_length(shortest_target, 3)),
                                 .exact_copy_score = exact_copy_score(query),
                                 .calibration = calibration(query)};
        return method.significance &&
               method.significance->least_evalue(score, least, database) > settings.limits.evalue_limit();
    }

    search_settings settings;
    std::optional<io::report_needs> needs;
    search_method method;
    std::string query_name;
    std::size_t queries_of_all_shards;
    io::sequence_chunk queries;                                            ///< of this shard
    std::vector<std::shared_ptr<const io::stacked_alignment>> alignments;  ///< that they came with, if any
    std::vector<query_context> contexts;                                   ///< for each query, if rounds follow
    std::vector<position_scores> own_rows;                                 ///< for each query, or none at all
    std::vector<score_line> calibrations;                                  ///< the same
    std::size_t round = 1;

    hit_rules rules{settings.limits, method};
    ranking order{rules, method};
    bool aligns = needs && (needs->alignments || rules.need_every_window());
    query_batches batches{queries, own_rows, query_name, method, rules.alignments.fit, suitable_batch_sizes()};

private:
    [[nodiscard]] batch_sizes suitable_batch_sizes() const {
        if (aligns && rules.alignments.starts_from_words()) {
            return batch_sizes::for_words;
        }
        return aligns && settings.limits.max_hits >= 100 ? batch_sizes::smaller_last : batch_sizes::even;
    }

    search_plan(const query_set& all, query_set own, const database_sample& sample, const search_settings& chosen,
                std::optional<io::report_needs> asked, engine& machine, observer& listener,
                const std::stop_token& stop);

    /// A protein's E-value rises with the target's length, by far more than a few mismatches cost. So under the rule
    /// for composition, an exact copy of a query is judged without the letters that lie beside it.
    [[nodiscard]] std::vector<int> find_exact_copy_scores() const;
    [[nodiscard]] int exact_copy_score(std::size_t query) const {
        return exact_copy_scores_.empty() ? INT_MAX : exact_copy_scores_[query];
    }

    std::vector<int> exact_copy_scores_ = find_exact_copy_scores();  ///< for each query, or none at all
};

}  // namespace swsearch
