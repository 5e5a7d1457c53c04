#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "align_kernels/ladder/scanner.hpp"
#include "search/database/database.hpp"
#include "search/plan/hit_rules.hpp"

namespace swsearch {

/// A rectangle of a pair's matrix in one frame of each, and its best score. Its edges depend on the device, so no
/// output may depend on them.
struct scored_window {
    int score;
    int query_frame;
    int target_frame;
    letter_range window;
    letter_range rows{.begin = 0, .end = UINT32_MAX};
};

struct judged_alignments;

/// A target that may become one of a query's hits.
struct candidate {
    hit_rank rank;  ///< the best that it can have
    std::shared_ptr<const kept_target> target;
    scored_window best;
    std::vector<scored_window> others{};  ///< that may hold further alignments, and any seeds
    /// If a review has aligned it. Checkpoints leave this out.
    std::shared_ptr<const judged_alignments> judged{};
};

/// What aligning the head of a list has shown.
struct list_verdict {
    struct finding {
        hit_rank rank;
        std::shared_ptr<const judged_alignments> judged;  ///< null if the target has no place
    };

    std::vector<finding> findings;  ///< by target
    hit_rank bar;                   ///< that of the first target that the limit leaves out
};

/// One query's best candidates, and the first that is left out, which tells whether the limit cut anything. The result
/// does not depend on the order in which they are offered.
class candidate_list {
public:
    candidate_list(std::size_t most, bool keeps_ties) : most_(most), keeps_ties_(keeps_ties) {}

    /// Only what ranks before this is admitted.
    [[nodiscard]] const hit_rank& bar() const { return bar_; }
    [[nodiscard]] std::size_t size() const { return heap_.size() + beyond_.size(); }

    /// The list must admit it.
    void add(candidate found) {
        heap_.push_back(std::move(found));
        std::ranges::push_heap(heap_, &hit_rank::before, &candidate::rank);
        if (heap_.size() <= most_) {
            return;
        }
        candidate displaced = take_worst();
        if (!keeps_ties_ || !displaced.rank.ties(heap_.front().rank)) {
            bar_ = displaced.rank;
            std::erase_if(beyond_, [this](const candidate& other) { return bar_.before(other.rank); });
        }
        beyond_.push_back(std::move(displaced));
    }

    /// Ranks must follow scores, or this drops only some.
    void drop_below(int score) {
        std::erase_if(beyond_, [score](const candidate& other) { return other.best.score < score; });
        while (!heap_.empty() && heap_.front().best.score < score) {
            take_worst();
        }
    }

    /// For a list without a limit of its own. Candidates that came after the review stay, unless they are behind its
    /// bar.
    void thin(const list_verdict& verdict) {
        bar_ = verdict.bar.before(bar_) ? verdict.bar : bar_;
        for (candidate& one : heap_) {
            const auto found = std::ranges::lower_bound(verdict.findings, one.rank.target, {},
                                                        [](const auto& finding) { return finding.rank.target; });
            if (found != verdict.findings.end() && found->rank.target == one.rank.target) {
                one.rank = found->rank;
                one.judged = found->judged;
                one.target = one.judged ? std::move(one.target) : nullptr;
            }
        }
        std::erase_if(heap_, [this](const candidate& one) { return !one.target || bar_.before(one.rank); });
        std::ranges::make_heap(heap_, &hit_rank::before, &candidate::rank);
    }

    void release() { *this = candidate_list(most_, keeps_ties_); }

    /// Valid until the list changes.
    [[nodiscard]] std::vector<const candidate*> unsorted() const {
        std::vector<const candidate*> all(size());
        const auto first_beyond = all.begin() + std::ssize(heap_);
        std::iota(all.begin(), first_beyond, heap_.data());
        std::iota(first_beyond, all.end(), beyond_.data());
        return all;
    }

private:
    candidate take_worst() {
        std::ranges::pop_heap(heap_, &hit_rank::before, &candidate::rank);
        candidate worst = std::move(heap_.back());
        heap_.pop_back();
        return worst;
    }

    std::size_t most_;
    bool keeps_ties_;
    std::vector<candidate> heap_;    ///< the worst on top
    std::vector<candidate> beyond_;  ///< those that tie with it, and the one that sets the bar
    hit_rank bar_;
};

}  // namespace swsearch
