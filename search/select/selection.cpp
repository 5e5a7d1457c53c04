// A candidate comes with the best rank that its score allows. Aligning and judging it can only lower that rank, so only
// the head of a query's list is aligned. Where a pair sinks or drops out, the next moves up, until all at the head have
// been judged. decide, near the end of this file, has the steps in order.
#include "search/select/selection.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

#include "io/background.hpp"
#include "search/align/aligner.hpp"
#include "search/select/culling.hpp"
#include "search/select/measures.hpp"

namespace swsearch {

struct judged_alignments {
    std::size_t depth;     ///< how many the aligner was asked for
    std::vector<hsp> all;  ///< with their discounts, before any limit
};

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
    contest(const selection_context& context, const query_batch& batch, std::uint32_t query, database_size database,
            bool is_review)
        : plan_(context.plan),
          limits_(plan_.settings.limits),
          batch_(batch),
          query_(query),
          query_length_(plan_.queries.residues[batch.first + query].size()),
          database_(database),
          is_review_(is_review) {
        database_.residues = limits_.database_residues.value_or(database.residues);
    }

    /// They must outlive this.
    void enter(std::span<const candidate* const> candidates) {
        waiting_.assign(candidates.begin(), candidates.end());
        std::ranges::make_heap(waiting_, is_behind);
        admit(std::min(limits_.chosen_targets(), waiting_.size()) + 1);
        if (!pairs_.empty() && plan_.rules.composition) {
            own_odds_ =
                plan_.method.composition.value().own_odds_of(batch_.profile_of({query_, pairs_[0].best.query_frame}));
        }
    }

    /// Puts the pairs in order. If some at the head are still to be judged, returns those and some that may move up.
    [[nodiscard]] std::vector<contender*> next_to_judge() {
        const std::size_t head = is_settled_ ? 0 : fill_head(0);
        const std::size_t missing = head - std::ranges::count_if(std::span(pairs_).first(head), &contender::is_judged);
        is_settled_ = missing == 0;
        if (is_settled_) {
            return {};
        }
        const std::size_t spare = plan_.rules.are_ranks_provisional ? spares_for(missing, head) : 0;
        fill_head(spare);
        std::vector<contender*> open;
        std::size_t judged = 0;
        for (contender& pair : std::span(pairs_).first(std::min(pairs_.size(), head + spare))) {
            if (!pair.is_judged) {
                open.push_back(&pair);
            } else if (++judged == head) {
                break;
            }
        }
        asked_ += open.size();
        return open;
    }

    /// Appends the regions that the pair is to be judged by. Where its score tells enough, there are none.
    void ask(contender& pair, std::vector<region>& regions) const {
        const scored_window& best = pair.best;
        const bool is_shown = std::cmp_less(&pair - pairs_.data(), limits_.max_hits) || limits_.keep_ties;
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
        }
        if (is_review_) {
            pair.judged = std::make_shared<const judged_alignments>(judged_alignments{pair.depth, pair.alignments});
        }
        give_significance(pair);
    }

    /// Drops the alignments that fail a limit, and ranks the pair by the best that is left. If one that was not asked
    /// for could now take a place, the pair is to be asked for more.
    void limit(contender& pair) const {
        const hit_rank promised = pair.rank;
        const std::optional<hit_rank> unseen = best_unseen(pair);
        std::erase_if(pair.alignments,
                      [&](const hsp& one) { return !has_wanted_shape(one, sequences_of(pair), limits_); });
        sort_alignments(pair);
        if (limits_.keeps_best_of_pair) {
            keep_best_of_pair(pair.alignments, plan_.method, query_length_);
        }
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

    /// Drops each alignment that better ones, with any target, cover on the query.
    void cull() {
        if (!limits_.culls()) {
            return;
        }
        std::vector<hsp*> all;
        for (contender& pair : pairs_) {
            std::ranges::transform(pair.alignments, std::back_inserter(all), [](hsp& one) { return &one; });
        }
        for (hsp* covered : covered_among(std::move(all), limits_, plan_.method, query_length_)) {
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
    [[nodiscard]] query_result count() {
        query_result result{.query = batch_.first + query_, .database = database_};
        const std::size_t kept = places(limits_.max_hits);
        for (contender& pair : std::span(pairs_).first(kept)) {
            if (!pair.alignments.empty()) {
                pair.alignments.resize(std::min(pair.alignments.size(), plan_.rules.max_alignments));
                result.hits.push_back({pair.rank.target, std::move(pair.target), std::move(pair.alignments)});
            }
        }
        if (kept < pairs_.size() && !pairs_[kept].alignments.empty()) {
            result.first_cut = pairs_[kept].rank;
        }
        pairs_ = {};
        return result;
    }

    /// In place of culling and counting, for a review.
    [[nodiscard]] list_verdict verdict() {
        const std::size_t kept = places(limits_.chosen_targets());
        list_verdict made{.findings = std::move(placeless_),
                          .bar = kept < pairs_.size() ? pairs_[kept].rank : hit_rank()};
        for (const contender& pair : pairs_) {
            if (pair.is_judged) {
                made.findings.push_back({pair.rank, made.bar.before(pair.rank) ? nullptr : pair.judged});
            }
        }
        std::ranges::sort(made.findings, {}, [](const list_verdict::finding& one) { return one.rank.target; });
        pairs_ = {};
        return made;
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
                recall(pairs_.emplace_back(contender{next, plan_.rules.alignments.most}));
            } else {
                placeless_.push_back({next.rank, nullptr});
            }
        }
        return pairs_.size() > known;
    }

    /// Takes over what an earlier review has found. The database may have grown since, and the least score with it.
    void recall(contender& pair) const {
        pair.is_judged = pair.judged != nullptr;
        if (pair.is_judged && !is_review_) {
            pair.depth = pair.judged->depth;
            alignment_rules rules = plan_.rules.alignments;
            rules.least_score = least_score(pair);
            std::ranges::copy_if(pair.judged->all, std::back_inserter(pair.alignments),
                                 [&rules](const hsp& one) { return rules.admits(one.score); });
            give_significance(pair);
            limit(pair);
        }
    }

    /// Puts the pairs in order, with all that belong to the head and `spare` more. Returns the size of the head.
    std::size_t fill_head(std::size_t spare) {
        std::size_t head = 0;
        do {
            sort_pairs();
            // The first that is left out tells whether -k cut anything.
            head = places(limits_.chosen_targets()) + 1;
        } while (admit(head + spare));
        return std::min(head, pairs_.size());
    }

    /// How many pairs behind the head to judge along with it, so that there are few rounds: about as many as will sink,
    /// going by those so far.
    [[nodiscard]] std::size_t spares_for(std::size_t missing, std::size_t head) const {
        const std::size_t placed = std::min(asked_, head - missing);
        return std::min(missing * (asked_ - placed) / (placed + 1), 8 * asked_) + (asked_ + missing) / 16 +
               std::min<std::size_t>(asked_, 4);
    }

    void give_significance(contender& pair) const {
        for (hsp& one : pair.alignments) {
            if (const auto& model = plan_.method.significance) {
                one.bits = model->bits({one.score, one.discount}, plan_.calibration(batch_.first + query_));
                one.evalue = model->evalue({one.score, one.discount}, lengths_of(pair), database_);
            }
        }
    }

    [[nodiscard]] aligned_sequences sequences_of(const candidate& pair) const {
        return {.method = plan_.method,
                .batch = batch_,
                .query = query_,
                .query_letters = plan_.queries.residues[batch_.first + query_],
                .target = *pair.target,
                .own_odds = own_odds_};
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
        for (const contender& pair : pairs_) {
            if (!pair.has_place) {
                placeless_.push_back({pair.rank, nullptr});
            }
        }
        std::erase_if(pairs_, [](const contender& pair) { return !pair.has_place; });
        if (!std::ranges::is_sorted(pairs_, &hit_rank::before, &candidate::rank)) {
            std::ranges::sort(pairs_, &hit_rank::before, &candidate::rank);
        }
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
    bool is_review_;
    std::vector<composition_rule::odds_row> own_odds_;
    std::vector<const candidate*> waiting_;  ///< a heap, the best on top; most never become pairs
    std::vector<contender> pairs_;
    std::vector<list_verdict::finding> placeless_;
    std::size_t asked_ = 0;  ///< pairs, in all rounds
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

template <class answer>
std::vector<answer> decide(const selection_context& context, const query_batch& batch,
                           std::span<const query_candidates> queries, database_size database) {
    constexpr bool is_review = std::is_same_v<answer, list_verdict>;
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
        contests.emplace_back(context, batch, list.query, database, is_review);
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
        context.alignments.align({.batch = batch, .regions = regions, .is_urgent = is_review, .stop = context.stop});
        in_parallel(open.size(), [&](std::size_t index) {
            const open_pair& next = open[index];
            next.take_alignments(regions);
            next.owner->judge(*next.pair);
            next.owner->limit(*next.pair);
        });
    }

    std::vector<answer> answers(contests.size());
    in_parallel(contests.size(), [&](std::size_t index) {
        if constexpr (is_review) {
            answers[index] = contests[index].verdict();
        } else {
            contests[index].cull();
            answers[index] = contests[index].count();
        }
    });
    return answers;
}

template <class answer>
std::vector<answer> decide_in_groups(const selection_context& context, const query_batch& batch,
                                     std::span<const query_candidates> queries, database_size database) {
    // Fewer pairs are judged in less time than a task takes.
    constexpr std::size_t least_pairs = 1000;
    std::size_t pairs = 0;
    for (const query_candidates& list : queries) {
        pairs += std::min(list.candidates.size(), context.plan.settings.limits.chosen_targets());
    }
    const std::size_t groups =
        std::max<std::size_t>(1, std::min({context.most_groups, queries.size(), pairs / least_pairs}));
    std::vector<std::future<std::vector<answer>>> deciding;
    for (std::size_t group = 0; group < groups; ++group) {
        const std::size_t first = queries.size() * group / groups;
        const auto some = queries.subspan(first, queries.size() * (group + 1) / groups - first);
        deciding.push_back(io::in_background([&, some] { return decide<answer>(context, batch, some, database); },
                                             group == 0 ? std::launch::deferred : std::launch::async));
    }
    std::vector<answer> answers;
    for (auto& group : deciding) {
        std::ranges::move(group.get(), std::back_inserter(answers));
    }
    return context.stop.stop_requested() ? std::vector<answer>() : std::move(answers);
}

}  // namespace

std::vector<query_result> select_hits(const selection_context& context, const query_batch& batch,
                                      std::span<const query_candidates> queries, database_size database) {
    return decide_in_groups<query_result>(context, batch, queries, database);
}

std::vector<list_verdict> review(const selection_context& context, const query_batch& batch,
                                 std::span<const query_candidates> queries, database_size database) {
    return decide_in_groups<list_verdict>(context, batch, queries, database);
}

}  // namespace swsearch
