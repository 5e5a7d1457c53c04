#include "search/plan/hit_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace swsearch {
namespace {

/// In bits. The strict ones are BLAST+'s.
constexpr double usual_drop = 1000;
constexpr double strict_protein_drop = 25;
constexpr double strict_nucleotide_drop = 100;

/// In the kernels' points.
int max_drop_of(const hit_limits& limits, const search_method& method) {
    if (!method.significance || !limits.fit().is_local() || (limits.plain && !limits.max_drop)) {
        return alignment_rules::any_drop;
    }
    const double strict = method.mode == io::search_mode::blastn ? strict_nucleotide_drop : strict_protein_drop;
    const double bits = limits.max_drop.value_or(limits.as_blast || limits.min_identity > 0 ? strict : usual_drop);
    const double points = bits * std::numbers::ln2 / method.significance->parameters().lambda;
    return static_cast<int>(std::min<double>(points, alignment_rules::any_drop));
}

/// In the kernels' points. An alignment scores at least as much as its word does, which may hold an ambiguity code.
int least_score_of(const hit_limits& limits, const search_method& method) {
    std::int64_t match = INT32_MAX;
    for (const char base : {'A', 'C', 'G', 'T', 'U'}) {
        match = std::min<std::int64_t>(match, method.scheme.matrix.by_letter(base, base));
    }
    const std::int64_t asked = std::int64_t{limits.min_score} * method.shown.score_unit;
    const std::int64_t word =
        limits.word_size == 0 ? 0 : match * (limits.word_size - 1) + method.scheme.matrix.lowest();
    return static_cast<int>(std::min<std::int64_t>(INT32_MAX, std::max(asked, word)));
}

/// Without a limit on E-values or scores, every two letters that match would be an alignment.
std::size_t max_alignments_of(const hit_limits& limits, const search_method& method) {
    if (limits.align == aligned_part::global || limits.max_edits) {
        return limits.max_edits ? limits.max_alignments.value_or(hit_limits::unlimited) : 1;
    }
    const bool has_floor = std::isfinite(limits.evalue_limit()) || limits.min_score > 1;
    return limits.max_alignments.value_or(method.significance && has_floor && !limits.plain ? hit_limits::unlimited
                                                                                            : 1);
}

}  // namespace

hit_rules::hit_rules(const hit_limits& limits, const search_method& method)
    : composition(method.composition && limits.wants_composition()),
      ranks_by_evalue(method.significance && limits.wants_evalue_rank()),
      reverses_ties(limits.as_blast),
      max_alignments(max_alignments_of(limits, method)),
      may_lose_best(composition || limits.has_shape_limits() || limits.keeps_best_of_pair || limits.culls() ||
                    !limits.fit().is_local()) {
    alignments = {.least_score = least_score_of(limits, method),
                  // Edits choose fits in another order than scores rank them.
                  .most = limits.culls() || limits.max_edits ? hit_limits::unlimited : max_alignments,
                  .max_drop = max_drop_of(limits, method),
                  .word = static_cast<std::size_t>(limits.word_size),
                  .fit = limits.fit()};
    // The score of one more tells whether those before it are the best.
    alignments.most += may_lose_best && alignments.most != hit_limits::unlimited ? 1 : 0;
    // Giant proteins are mostly tandem domains, whose shifted copies would flood the output.
    if (method.mode != io::search_mode::blastn) {
        alignments.longest_boxed = SIZE_MAX;
    }
    are_ranks_provisional = may_lose_best || alignments.max_drop != alignment_rules::any_drop;
    // A window holds every path that scores above 0, and one to a word scores no less than minus the drop.
    if (alignments.starts_from_words()) {
        window_margin = 1 + alignments.max_drop / method.scheme.gaps.extend;
    }
}

namespace {

/// Only a whole one needs blastn's adjustment of lengths, which is slow.
constexpr database_size any_database{.sequences = 1, .residues = std::uint64_t{1} << 30U, .is_whole = false};

}  // namespace

ranking::ranking(const hit_rules& rules, const search_method& method) : reverses_ties_(rules.reverses_ties) {
    // In blastn the target's length does not enter the E-value.
    if (rules.ranks_by_evalue && method.significance && (rules.composition || method.mode != io::search_mode::blastn)) {
        model_ = &*method.significance;
    }
}

hit_rank ranking::of(discounted_score score, pair_lengths lengths, std::uint64_t target) const {
    if (follows_scores()) {
        return {.evalue = 0,
                .score = static_cast<double>(score.raw),
                .target = target,
                .is_order_reversed = reverses_ties_};
    }
    return {.evalue = model_->evalue(score, lengths, any_database),
            .score = score.fair(),
            .target = target,
            .is_order_reversed = reverses_ties_};
}

double ranking::as_rank(double evalue_limit, std::size_t query_length, database_size database) const {
    constexpr double rounding_margin = 1.000001;
    return follows_scores() ? INFINITY
                            : rounding_margin * evalue_limit * model_->weight_of(any_database, query_length) /
                                  model_->weight_of(database, query_length);
}

int ranking::floor(const hit_rank& bar, std::size_t query_length, score_line calibration, int known) const {
    if (bar.evalue == 0) {
        return std::max(known, static_cast<int>(bar.score));
    }
    const auto is_behind = [&](int score) {
        return model_->least_evalue(score, {.query = query_length, .target = 1, .calibration = calibration},
                                    any_database) > bar.evalue;
    };
    if (follows_scores() || !is_behind(known)) {
        return known;
    }
    return *std::ranges::partition_point(std::views::iota(known, std::numeric_limits<int>::max()), is_behind);
}

}  // namespace swsearch
