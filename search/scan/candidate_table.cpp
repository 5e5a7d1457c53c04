#include "search/scan/candidate_table.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "search/scan/saved_candidates.hpp"

namespace swsearch {
namespace {

constexpr std::size_t longest_shared = std::size_t{1} << 20U;
/// Longer than any protein.
constexpr std::size_t longest_aligned_whole = 50'000;

/// In order, and apart.
std::vector<letter_range> ranges_needed(const candidate& found, std::size_t length, const search_method& method) {
    std::vector<letter_range> all{method.letters_needed(length, found.best.target_frame, found.best.window)};
    for (const scored_window& other : found.others) {
        all.push_back(method.letters_needed(length, other.target_frame, other.window));
    }
    std::ranges::sort(all, {}, &letter_range::begin);
    std::vector<letter_range> joined;
    for (const letter_range next : all) {
        if (joined.empty() || joined.back().end < next.begin) {
            joined.push_back(next);
        }
        joined.back().end = std::max(joined.back().end, next.end);
    }
    return joined;
}

/// What aligning the candidate needs of its target. All queries share one copy, except of a long target, where each
/// gets its own windows.
std::shared_ptr<const kept_target> copy_target(database_chunk& chunk, std::uint32_t target, const candidate& found,
                                               const search_plan& plan) {
    const std::string_view residues = chunk.sequences->residues[target];
    auto& [whole, spent] = chunk.copies[target];
    if (std::shared_ptr<const kept_target> shared = whole.lock()) {
        return shared;
    }
    // The lesser windows of many queries can add up to far more than the target.
    const bool is_own = plan.aligns && residues.size() > longest_shared && spent < residues.size();
    const letter_range all{.begin = 0, .end = static_cast<std::uint32_t>(plan.aligns ? residues.size() : 0)};
    kept_target made{.header = std::string(chunk.sequences->headers[target]), .length = residues.size()};
    for (const letter_range range : is_own ? ranges_needed(found, residues.size(), plan.method) : std::vector{all}) {
        made.stretches.push_back({.first = range.begin, .residues = std::string(range.of(residues))});
        spent += found.others.empty() ? 0 : range.size();
    }
    auto copy = std::make_shared<const kept_target>(std::move(made));
    if (!is_own) {
        whole = copy;
    }
    return copy;
}

letter_range widened(letter_range range, std::size_t margin, std::size_t length) {
    return {.begin = static_cast<std::uint32_t>(range.begin - std::min<std::size_t>(range.begin, margin)),
            .end = static_cast<std::uint32_t>(std::min(range.end + margin, length))};
}

/// Only blastn has a margin, and there all frames have the same lengths.
scored_window window_of(const framed_pair& pair, std::size_t margin, pair_lengths lengths) {
    scored_window made{pair.score, pair.query_frame, pair.target_frame, pair.window, pair.rows};
    if (margin > 0) {
        made.window = widened(pair.window, margin, lengths.target);
        made.rows = widened(pair.rows, margin, lengths.query);
    }
    return made;
}

/// Makes up for the windows that the scan did not report, none of which scores more than `bound`: adds all of the
/// matrix of each two frames.
void add_whole_frames(candidate& found, int bound, std::size_t query_length, std::size_t target_length,
                      const search_method& method) {
    for (const int query_frame : method.queries.frames()) {
        for (const int target_frame : method.targets.frames()) {
            const auto rows = static_cast<std::uint32_t>(method.queries.frame_length(query_length, query_frame));
            const auto columns = static_cast<std::uint32_t>(method.targets.frame_length(target_length, target_frame));
            const scored_window& best = found.best;
            const bool is_known = best.query_frame == query_frame && best.target_frame == target_frame &&
                                  best.window.size() == columns && best.rows.size() == rows;
            if (rows > 0 && columns > 0 && !is_known) {
                found.others.push_back({bound, query_frame, target_frame, {0, columns}, {0, rows}});
            }
        }
    }
}

}  // namespace

candidate_table::candidate_table(const search_plan& plan) : plan_(plan), mutexes_(plan.batches.size()) {
    const hit_limits& limits = plan.settings.limits;
    const std::size_t most = plan.rules.are_ranks_provisional ? hit_limits::unlimited : limits.chosen_targets();
    states_.assign(plan.queries.size(),
                   {.best = candidate_list(most, limits.keep_ties), .passing = plan.rules.alignments.least_score});
}

collector::demands candidate_table::needs() const {
    const hit_limits& limits = plan_.settings.limits;
    // One more than is reported tells whether the limit cut anything.
    const bool is_counted = plan_.order.follows_scores() && !plan_.rules.are_ranks_provisional && !limits.keep_ties;
    return {.in_order = false,
            .best_targets = is_counted ? std::max(limits.chosen_targets(), limits.chosen_targets() + 1) : SIZE_MAX,
            .every_window = plan_.rules.need_every_window(),
            .word = plan_.rules.alignments.starts_from_words() ? plan_.rules.alignments.word : 0,
            // E-values of translated pairs need the frame with the best score.
            .takes_seeds = plan_.rules.are_ranks_provisional && plan_.rules.alignments.fit.is_local() &&
                           !plan_.method.queries.translates() && !plan_.method.targets.translates()};
}

bool candidate_table::can_align_whole(const database_chunk& chunk, std::size_t query) const {
    return std::max(chunk.lengths.max, plan_.queries.residues[query].size()) <= longest_aligned_whole;
}

std::vector<int> candidate_table::floors(const query_batch& batch, const database_chunk& chunk, database_size so_far) {
    so_far.residues = plan_.settings.limits.database_residues.value_or(so_far.residues);
    const std::scoped_lock lock(mutexes_[batch.number]);
    std::vector<int> result;
    int passing_here = 0;
    for (std::size_t query = batch.first; query < batch.first + batch.size; ++query) {
        query_state& state = states_[query];
        const std::size_t length = plan_.queries.residues[query].size();
        // Reads come in their millions, and mostly of one length.
        if (query > batch.first && length == plan_.queries.residues[query - 1].size() &&
            has_nucleotide_queries(plan_.method.mode)) {
            state.passing = states_[query - 1].passing;
            state.worst_passing = states_[query - 1].worst_passing;
        } else {
            state.worst_passing = std::min(state.worst_passing,
                                           plan_.order.as_rank(plan_.settings.limits.evalue_limit(), length, so_far));
            while (plan_.always_fails(state.passing, query, so_far)) {
                ++state.passing;
            }
            // Where scores rank, a target that fails still takes its place.
            passing_here = state.passing;
            while (!plan_.order.follows_scores() &&
                   plan_.always_fails(passing_here, query, so_far, chunk.lengths.min)) {
                ++passing_here;
            }
        }
        state.best.drop_below(state.passing);
        state.ranking_floor = plan_.order.floor(state.best.bar(), plan_.method.shortest_frame(length),
                                                plan_.calibration(query), state.ranking_floor);
        const bool heeds_bar = !plan_.rules.need_every_window() || can_align_whole(chunk, query);
        result.push_back(std::max(passing_here, heeds_bar ? state.ranking_floor : 1));
    }
    return result;
}

void candidate_table::take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) {
    const std::scoped_lock lock(mutexes_[batch.number]);
    while (!pairs.empty()) {
        const framed_pair& best = pairs.front();
        const auto next = std::ranges::find_if(
            pairs, [&](const framed_pair& other) { return other.query != best.query || other.target != best.target; });
        offer(chunk, batch.first + best.query, {pairs.begin(), next});
        pairs = {next, pairs.end()};
    }
}

void candidate_table::offer(database_chunk& chunk, std::size_t query, std::span<const framed_pair> windows) {
    query_state& state = states_[query];
    const framed_pair& best = windows.front();
    if (best.score < std::max(state.passing, state.ranking_floor)) {
        return;
    }
    const std::size_t target_length = chunk.sequences->residues[best.target].size();
    const pair_lengths lengths = plan_.lengths_of(query, target_length, best.query_frame, best.target_frame);
    candidate found{.rank = plan_.order.of(best.score, lengths, chunk.first + best.target),
                    .target = nullptr,
                    .best = window_of(best, plan_.rules.window_margin, lengths)};
    if (!found.rank.before(state.best.bar()) || found.rank.evalue > state.worst_passing) {
        return;
    }
    for (const framed_pair& lesser : windows.subspan(1)) {
        if (lesser.score >= state.passing || lesser.score == seed_score) {
            found.others.push_back(window_of(lesser, plan_.rules.window_margin, lengths));
        }
    }
    // If only some parts of a chromosome have given seeds, all of the others' windows count as seeds.
    for (const framed_pair& one : windows.back().score == seed_score ? windows : std::span<const framed_pair>()) {
        if (!one.has_seeds && one.score >= state.passing) {
            found.others.push_back({seed_score, one.query_frame, one.target_frame, one.window, one.rows});
        }
    }
    if (plan_.rules.need_every_window() && state.ranking_floor > state.passing && can_align_whole(chunk, query)) {
        add_whole_frames(found, state.ranking_floor - 1, plan_.queries.residues[query].size(), target_length,
                         plan_.method);
    }
    found.target = copy_target(chunk, best.target, found, plan_);
    state.best.add(std::move(found));
}

std::vector<query_candidates> candidate_table::of(const query_batch& batch) const {
    const std::scoped_lock lock(mutexes_[batch.number]);
    std::vector<query_candidates> all;
    all.reserve(batch.size);
    for (std::uint32_t query = 0; query < batch.size; ++query) {
        all.push_back({query, states_[batch.first + query].best.unsorted()});
    }
    return all;
}

std::vector<query_candidates> candidate_table::to_review(const query_batch& batch, bool eagerly) const {
    const std::scoped_lock lock(mutexes_[batch.number]);
    std::vector<query_candidates> lists;
    for (std::uint32_t query = 0; query < batch.size && plan_.rules.are_ranks_provisional; ++query) {
        const query_state& state = states_[batch.first + query];
        const std::size_t size = state.best.size();
        // Most of what a review aligns may yet be displaced, so it waits until several times as many can go.
        constexpr std::size_t few = 8;
        if (eagerly ? size > state.thinned_to + state.thinned_to / 8
                    : size / 4 > std::max({few, plan_.settings.limits.chosen_targets(), state.thinned_to})) {
            query_candidates& list = lists.emplace_back(query_candidates{query, state.best.unsorted()});
            list.copies.reserve(size);
            for (const candidate*& one : list.candidates) {
                one = &list.copies.emplace_back(*one);
            }
        }
    }
    return lists;
}

void candidate_table::thin(const query_batch& batch, std::uint32_t query, const list_verdict& verdict) {
    const std::scoped_lock lock(mutexes_[batch.number]);
    query_state& state = states_[batch.first + query];
    state.best.thin(verdict);
    state.thinned_to =
        std::ranges::count_if(verdict.findings, [](const auto& finding) { return finding.judged != nullptr; });
}

void candidate_table::save(scheduling::message_writer& out) const {
    out.put(cut_lists_);
    candidate_saver saver(out, plan_);
    for (std::size_t number = 0; number < mutexes_.size(); ++number) {
        const std::scoped_lock lock(mutexes_[number]);
        for (const query_state& state :
             std::span(states_).subspan(plan_.batches[number].first, plan_.batches[number].size)) {
            saver.save(state.best);
        }
    }
}

void candidate_table::restore(scheduling::message_reader& in) {
    in.get_into(cut_lists_);
    candidate_restorer restorer(in, plan_);
    for (std::size_t query = 0; query < states_.size(); ++query) {
        restorer.restore(states_[query].best, query);
    }
}

void candidate_table::retire(const query_batch& batch, std::size_t cut_lists) {
    cut_lists_ += cut_lists;
    const std::scoped_lock lock(mutexes_[batch.number]);
    for (query_state& state : std::span(states_).subspan(batch.first, batch.size)) {
        state.best.release();
    }
}

}  // namespace swsearch
