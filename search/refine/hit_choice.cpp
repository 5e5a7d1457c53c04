#include "search/refine/hit_choice.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

namespace swsearch {

hit_choice::hit_choice(const search_plan& plan, const query_batch& batch, std::uint32_t query,
                       std::vector<candidate> candidates, database_size database)
    : plan_(plan),
      query_(query),
      number_(batch.first + query),
      query_length_(plan.queries.residues[number_].size()),
      database_(database) {
    database_.residues = plan.settings.limits.database_residues.value_or(database.residues);
    std::ranges::sort(candidates, &hit_rank::before, &candidate::rank);
    contenders_.reserve(candidates.size());
    for (candidate& next : candidates) {
        contenders_.push_back({std::move(next)});
    }
}

void hit_choice::ask(std::vector<region>& regions) {
    for (contender& pair : std::span(contenders_).first(looked_at_)) {
        if (pair.progress == state::asked) {
            settle(pair);
        }
    }
    if (plan_.order.is_provisional()) {
        std::ranges::sort(contenders_, &hit_rank::before, &candidate::rank);
    }
    // Whether the first that is left out passes may depend on its alignment.
    const std::size_t needed = std::min(contenders_.size(), allowed() + (plan_.method.composition ? 1 : 0));
    const auto is_open = [this](const contender& pair) {
        return pair.progress == state::scored && passes(pair, pair.best.score);
    };
    if (!plan_.aligns || std::ranges::none_of(std::span(contenders_).first(needed), is_open)) {
        return;
    }
    // Each further round looks half as far again, so that there are few.
    looked_at_ = std::clamp(looked_at_ + looked_at_ / 2, needed, contenders_.size());
    const hit_limits& limits = plan_.settings.limits;
    for (std::size_t place = 0; place < looked_at_; ++place) {
        if (contender& pair = contenders_[place]; is_open(pair)) {
            const int best = pair.best.score;
            const int least = limits.has_further_alignments() ? std::min(plan_.min_score, best) : best;
            const auto scores = std::views::iota(least, best);
            const auto failing = std::ranges::partition_point(scores, [&](int score) { return !passes(pair, score); });
            add_regions(pair,
                        {.query = query_,
                         .pair = place,
                         .target = pair.target.get(),
                         .extent = {},
                         .least_score = least + static_cast<int>(failing - scores.begin())},
                        limits.alignment_limit(), regions);
            pair.progress = state::asked;
        }
    }
}

void hit_choice::take(region&& aligned) {
    std::vector<hsp>& all = contenders_[aligned.pair].alignments;
    if (all.empty()) {
        all = std::move(aligned).alignments;
    } else {
        std::ranges::move(aligned.alignments, std::back_inserter(all));
    }
}

void hit_choice::settle(contender& pair) const {
    pair.progress = state::settled;
    std::vector<hsp>& all = pair.alignments;
    std::ranges::sort(all, {}, [](const hsp& one) {
        return std::tuple(-one.score, frame_order(one.query_frame * one.target_frame), one.target.end, one.query.end);
    });
    all.resize(std::min(all.size(), plan_.settings.limits.alignment_limit()));
    if (plan_.order.is_provisional() && !all.empty()) {
        const auto rank_of = [&](const hsp& one) {
            return plan_.order.of({one.score, one.discount}, lengths_of(pair), pair.rank.target);
        };
        std::ranges::stable_sort(all, &hit_rank::before, rank_of);
        pair.rank = rank_of(all.front());
    }
}

std::size_t hit_choice::allowed() const {
    const hit_limits& limits = plan_.settings.limits;
    return count_within(contenders_, limits.chosen_targets(), limits.keep_ties,
                        [](const contender& pair) { return pair.rank; });
}

std::vector<hsp> hit_choice::significant_alignments(contender& pair) const {
    std::vector<hsp> all = std::move(pair.alignments);
    if (pair.progress == state::scored) {
        all = {
            {.score = pair.best.score, .query_frame = pair.best.query_frame, .target_frame = pair.best.target_frame}};
    }
    if (const auto& model = plan_.method.significance) {
        for (hsp& one : all) {
            one.bits = model->bits({one.score, one.discount});
            one.evalue = model->evalue({one.score, one.discount}, lengths_of(pair), database_);
        }
    }
    std::erase_if(all, [this](const hsp& one) { return one.evalue > plan_.settings.limits.evalue_limit(); });
    return all;
}

query_result hit_choice::finish() && {
    query_result result{.query = number_, .database = database_};
    const std::size_t count = allowed();
    result.hits.reserve(count);
    for (contender& pair : std::span(contenders_).first(count)) {
        if (std::vector<hsp> kept = significant_alignments(pair); !kept.empty()) {
            result.hits.push_back(
                {.number = pair.rank.target, .target = std::move(pair.target), .alignments = std::move(kept)});
        }
    }
    if (count < contenders_.size() && !significant_alignments(contenders_[count]).empty()) {
        result.first_cut = contenders_[count].rank;
    }
    return result;
}

}  // namespace swsearch
