// A candidate comes with the best rank that its score allows. Aligning and judging it can only lower that rank, so only
// the head of a query's list is aligned. Where a pair sinks or drops out, the next moves up, until all at the head have
// been judged. select_hits, at the end of this file, has the steps in order.
#include "search/select/selection.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

#include "search/align/aligner.hpp"
#include "search/select/measures.hpp"

namespace swsearch {
namespace {

struct contender : candidate {
    std::size_t depth;  ///< how many alignments the aligner is asked for
    bool is_judged = false;
    bool has_place = true;          ///< among the targets that -k counts
    std::vector<hsp> alignments{};  ///< once it is judged, those that pass the limits, the best first
};

/// One query's candidates, and the steps that make a result of them.
class contest {
public:
    contest(const selection_context& context, const query_batch& batch, std::uint32_t query, database_size database)
        : plan_(context.plan),
          limits_(plan_.settings.limits),
          batch_(batch),
          query_(query),
          query_length_(plan_.queries.residues[batch.first + query].size()),
          database_(database) {
        database_.residues = limits_.database_residues.value_or(database.residues);
    }

    /// They must outlive this.
    void enter(std::span<const candidate* const> candidates) {
        waiting_.assign(candidates.begin(), candidates.end());
        std::ranges::make_heap(waiting_, is_behind);
        admit(std::min(limits_.chosen_targets(), waiting_.size()) + 1);
    }

    /// Puts the pairs in order, and returns those at the head that are still to be judged.
    [[nodiscard]] std::vector<contender*> next_to_judge() {
        if (is_settled_) {
            return {};
        }
        std::size_t head = 0;
        do {
            sort_pairs();
            // The first that is left out tells whether -k cut anything.
            head = places(limits_.chosen_targets()) + 1;
        } while (admit(head + moved_up_));
        head = std::min(head, pairs_.size());
        is_settled_ = std::ranges::all_of(std::span(pairs_).first(head), &contender::is_judged);
        std::vector<contender*> open;
        for (contender& pair : std::span(pairs_).first(is_settled_ ? 0 : std::min(pairs_.size(), head + moved_up_))) {
            if (!pair.is_judged) {
                open.push_back(&pair);
            }
        }
        // The more pairs have moved up, the further it looks ahead, so that there are few rounds.
        moved_up_ += std::exchange(has_asked_, true) ? open.size() : 0;
        return open;
    }

    /// Appends the regions that the pair is to be judged by. Where its score tells enough, there are none.
    void ask(contender& pair, std::vector<region>& regions) const {
        const scored_window& best = pair.best;
        const bool is_shown = static_cast<std::size_t>(&pair - pairs_.data()) < limits_.max_hits || limits_.keep_ties;
        if (plan_.rules.are_ranks_provisional || (plan_.aligns && is_shown && passes(pair, best.score))) {
            alignment_rules rules = plan_.rules.alignments;
            rules.most = pair.depth;
            rules.least_score = plan_.rules.need_every_window() ? least_score(pair) : best.score;
            add_regions(query_, pair, rules, regions);
        } else {
            pair.alignments = {
                {.score = best.score, .query_frame = best.query_frame, .target_frame = best.target_frame}};
        }
    }

    /// Gives each alignment its discount for composition, its bits and its E-value.
    void judge(contender& pair) const {
        for (hsp& one : pair.alignments) {
            one.discount = plan_.rules.composition ? discount_of(one, sequences_of(pair)) : 0;
            if (const auto& model = plan_.method.significance) {
                one.bits = model->bits({one.score, one.discount});
                one.evalue = model->evalue({one.score, one.discount}, lengths_of(pair), database_);
            }
        }
    }

    /// Drops the alignments that fail a limit, and ranks the pair by the best that is left. If one that was not asked
    /// for could now take a place, the pair is to be asked for more.
    void limit(contender& pair) const {
        const hit_rank promised = pair.rank;
        const std::optional<hit_rank> unseen = best_unseen(pair);
        std::erase_if(pair.alignments,
                      [&](const hsp& one) { return !has_wanted_shape(one, sequences_of(pair), limits_); });
        sort_alignments(pair);
        const std::size_t wanted = plan_.rules.max_alignments;
        pair.is_judged =
            !unseen || (pair.alignments.size() >= wanted && rank_of(pair.alignments[wanted - 1], pair).before(*unseen));
        if (!pair.is_judged) {
            pair.rank = promised;
            pair.alignments.clear();
            pair.depth *= 4;
            return;
        }
        // Where scores rank, E-values come after -k. Which pairs fail that limit is not known until the whole database
        // is, so otherwise no list could be thinned.
        pair.has_place = plan_.order.follows_scores() && !pair.alignments.empty();
        std::erase_if(pair.alignments, [&](const hsp& one) { return one.evalue > limits_.evalue_limit(); });
        pair.has_place = pair.has_place || !pair.alignments.empty();
    }

    /// Drops each alignment that --culling-limit better ones cover on the query.
    void cull() {
        if (limits_.culling_limit == 0) {
            return;
        }
        std::vector<hsp*> all;
        for (contender& pair : pairs_) {
            std::ranges::transform(pair.alignments, std::back_inserter(all), [](hsp& one) { return &one; });
        }
        for (hsp* covered : covered_among(std::move(all), limits_.culling_limit, plan_.method, query_length_)) {
            covered->columns.clear();
        }
        for (contender& pair : pairs_) {
            std::erase_if(pair.alignments, [](const hsp& one) { return one.columns.empty(); });
            sort_alignments(pair);
            pair.has_place = !pair.alignments.empty();
        }
        sort_pairs();
    }

    /// Applies -k and --max-hsps.
    [[nodiscard]] query_result count(selection_use use) {
        const auto is_listed = [use](const contender& pair) {
            return use == selection_use::thinning || !pair.alignments.empty();
        };
        query_result result{.query = batch_.first + query_, .database = database_};
        const std::size_t kept = places(limits_.max_hits);
        for (contender& pair : std::span(pairs_).first(kept)) {
            if (is_listed(pair)) {
                pair.alignments.resize(std::min(pair.alignments.size(), plan_.rules.max_alignments));
                result.hits.push_back({pair.rank.target, std::move(pair.target), std::move(pair.alignments)});
            }
        }
        if (kept < pairs_.size() && is_listed(pairs_[kept])) {
            result.first_cut = pairs_[kept].rank;
        }
        pairs_ = {};
        return result;
    }

private:
    static bool is_behind(const candidate* one, const candidate* other) { return other->rank.before(one->rank); }

    /// Takes in those that wait and may belong among the first `count` pairs, which must be in order. Returns whether
    /// there were any.
    bool admit(std::size_t count) {
        const std::size_t known = pairs_.size();
        while (!waiting_.empty() && pairs_.size() < known + count &&
               (known < count || waiting_.front()->rank.before(pairs_[count - 1].rank))) {
            std::ranges::pop_heap(waiting_, is_behind);
            const candidate& next = *waiting_.back();
            waiting_.pop_back();
            if (plan_.order.follows_scores() || passes(next, next.best.score)) {
                pairs_.push_back({next, plan_.rules.alignments.most});
            }
        }
        return pairs_.size() > known;
    }

    [[nodiscard]] aligned_sequences sequences_of(const candidate& pair) const {
        return {.method = plan_.method,
                .batch = batch_,
                .query = query_,
                .query_length = query_length_,
                .target = *pair.target};
    }

    [[nodiscard]] pair_lengths lengths_of(const candidate& pair) const {
        return plan_.lengths_of(batch_.first + query_, pair.target->length, pair.best.query_frame,
                                pair.best.target_frame);
    }

    [[nodiscard]] bool passes(const candidate& pair, int score) const {
        return plan_.passes(score, lengths_of(pair), database_);
    }

    /// No alignment with a lower score is reported, or gives the pair a place before one that is.
    [[nodiscard]] int least_score(const candidate& pair) const {
        const auto fails = [&](int score) {
            return plan_.order.follows_scores() ? plan_.always_fails(score, batch_.first + query_, database_)
                                                : !passes(pair, score);
        };
        const int least = plan_.rules.alignments.least_score;
        const auto scores = std::views::iota(least, std::max(least, pair.best.score));
        return least + static_cast<int>(std::ranges::partition_point(scores, fails) - scores.begin());
    }

    [[nodiscard]] hit_rank rank_of(const hsp& one, const candidate& pair) const {
        return plan_.order.of({one.score, one.discount}, lengths_of(pair), pair.rank.target);
    }

    /// The best rank that an alignment can have which the aligner has not given, if there can be one that matters.
    [[nodiscard]] std::optional<hit_rank> best_unseen(const contender& pair) const {
        if (!plan_.rules.may_lose_best || pair.alignments.size() < pair.depth) {
            return std::nullopt;
        }
        std::vector<int> scores(pair.alignments.size());
        std::ranges::transform(pair.alignments, scores.begin(), &hsp::score);
        std::ranges::sort(scores, std::greater{});
        return plan_.order.of(scores[pair.depth - 1], lengths_of(pair), pair.rank.target);
    }

    /// How many at the head of the list a limit of `most` targets allows.
    [[nodiscard]] std::size_t places(std::size_t most) const {
        std::size_t count = std::min(most, pairs_.size());
        while (limits_.keep_ties && count < pairs_.size() && pairs_[count].rank.ties(pairs_[count - 1].rank)) {
            ++count;
        }
        return count;
    }

    void sort_pairs() {
        std::erase_if(pairs_, [](const contender& pair) { return !pair.has_place; });
        std::ranges::sort(pairs_, &hit_rank::before, &candidate::rank);
    }

    /// The pair takes the rank of the first.
    void sort_alignments(contender& pair) const {
        std::vector<std::pair<hit_rank, hsp>> ranked;
        for (hsp& one : pair.alignments) {
            const hit_rank rank = rank_of(one, pair);
            ranked.emplace_back(rank, std::move(one));
        }
        const auto place_of = [](const hsp& one) {
            return std::tuple(-one.score, frame_order(one.query_frame * one.target_frame), one.target.end,
                              one.query.end);
        };
        std::ranges::sort(ranked, [&](const auto& a, const auto& b) {
            return a.first.ties(b.first) ? place_of(a.second) < place_of(b.second) : a.first.before(b.first);
        });
        std::ranges::transform(ranked, pair.alignments.begin(), [](auto& one) { return std::move(one.second); });
        if (!ranked.empty()) {
            pair.rank = ranked.front().first;
        }
    }

    const search_plan& plan_;
    const hit_limits& limits_;
    const query_batch& batch_;
    std::uint32_t query_;
    std::size_t query_length_;
    database_size database_;
    std::vector<const candidate*> waiting_;  ///< a heap, the best on top; most never become pairs
    std::vector<contender> pairs_;
    std::size_t moved_up_ = 0;  ///< pairs that were judged after the first round
    bool has_asked_ = false;
    bool is_settled_ = false;
};

/// A pair that is being judged, and where its regions are in the round's list.
struct open_pair {
    const contest* owner;
    contender* pair;
    std::size_t first_region;
    std::size_t end_region;

    void take_alignments(std::span<region> regions) const {
        for (region& part : regions.subspan(first_region, end_region - first_region)) {
            std::ranges::move(std::exchange(part.alignments, {}), std::back_inserter(pair->alignments));
        }
    }
};

}  // namespace

std::vector<query_result> select_hits(const selection_context& context, const query_batch& batch,
                                      std::span<const query_candidates> queries, database_size database,
                                      selection_use use) {
    const bool is_urgent = use == selection_use::thinning;
    const auto in_parallel = [&](std::size_t count, const std::function<void(std::size_t)>& work) {
        const std::size_t jobs = std::min(count, std::size_t{8} * context.threads.size());
        const auto job = [&](std::size_t first) {
            for (std::size_t index = first; index < count && !context.stop.stop_requested(); index += jobs) {
                work(index);
            }
        };
        context.threads.for_each(jobs, job, true);
    };

    std::vector<contest> contests;
    for (const query_candidates& list : queries) {
        contests.emplace_back(context, batch, list.query, database);
    }
    in_parallel(contests.size(), [&](std::size_t index) { contests[index].enter(queries[index].candidates); });

    while (!context.stop.stop_requested()) {
        std::vector<open_pair> open;
        std::vector<region> regions;
        for (contest& query : contests) {
            for (contender* pair : query.next_to_judge()) {
                const std::size_t first = regions.size();
                query.ask(*pair, regions);
                open.push_back({.owner = &query, .pair = pair, .first_region = first, .end_region = regions.size()});
            }
        }
        if (open.empty()) {
            break;
        }
        context.alignments.align({.batch = batch, .regions = regions, .is_urgent = is_urgent, .stop = context.stop});
        in_parallel(open.size(), [&](std::size_t index) {
            const open_pair& next = open[index];
            next.take_alignments(regions);
            next.owner->judge(*next.pair);
            next.owner->limit(*next.pair);
        });
    }

    std::vector<query_result> results(contests.size());
    in_parallel(contests.size(), [&](std::size_t index) {
        contests[index].cull();
        results[index] = contests[index].count(use);
    });
    return context.stop.stop_requested() ? std::vector<query_result>() : std::move(results);
}

}  // namespace swsearch
