#include "align_kernels/traceback/framing_aligner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "align_kernels/scoring/framing.hpp"

namespace swsearch {
namespace {

/// Whether so many letters must stand against gaps that no alignment can reach the least score.
bool is_hopeless(const profile& query, const pair_to_align& pair) {
    const auto rows = static_cast<std::int64_t>(pair.rows.size());
    const std::int64_t columns = std::ssize(pair.target);
    const fit_rule fit = pair.rules.fit;
    const std::int64_t in_gaps =
        std::max(fit.has_whole_query() ? rows - columns : 0, fit.has_whole_target() ? columns - rows : 0);
    const std::int64_t most = std::min(query.perfect_score(), std::min(rows, columns) * query.range().highest);
    return !fit.counts_edits() &&
           std::min<std::int64_t>(pair.score, most - in_gaps * query.scheme().gaps.extend) < pair.rules.least_score;
}

/// A request with frames, for the aligner of local alignments.
class framed_request {
public:
    explicit framed_request(const align_request& request)
        : request_(request),
          fit_(request.pairs.front().rules.fit),
          // Among fits with equally many edits, one with fewer gaps comes first.
          scheme_(fit_.counts_edits() ? edit_scheme(request.queries.front().scheme(), fit_.max_edits + 1, 1)
                                      : request.queries.front().scheme()),
          // A GPU aligns only scores that fit a byte.
          bonus_(framer::forbidden_score(scheme_.gaps) > INT8_MIN ? INT8_MAX : gap_costs::largest),
          framer_(scheme_, fit_.part, bonus_) {
        const auto have_one_query = [](const pair_to_align& one, const pair_to_align& other) {
            return one.query == other.query && one.rows == other.rows;
        };
        for (std::size_t first = 0, end = 1; first < request.pairs.size(); first = end++) {
            while (end < request.pairs.size() && have_one_query(request.pairs[first], request.pairs[end])) {
                ++end;
            }
            add(first, end);
        }
    }

    [[nodiscard]] align_request request() const { return {queries_, pairs_}; }

    /// Takes the answer to request(), and gives that to the one that this was made from.
    [[nodiscard]] std::vector<pair_alignments> unframed(std::vector<pair_alignments> found) const {
        std::vector<pair_alignments> all(request_.pairs.size(), std::vector<traced_alignment>());
        for (std::size_t index = 0; index < found.size(); ++index) {
            const pair_to_align& pair = request_.pairs[sources_[index]];
            pair_alignments& own = all[sources_[index]] = std::move(found[index]);
            if (own) {
                std::ranges::for_each(
                    *own, [&](traced_alignment& one) { unframe(one, pair, pairs_[index].rules.frame.width); });
                std::erase_if(*own, [&](const traced_alignment& one) { return !pair.rules.admits(one.score); });
            }
        }
        for (const std::size_t index : too_high_) {
            all[index].reset();
        }
        return all;
    }

private:
    /// Under the scheme that chooses the alignments.
    [[nodiscard]] score_range scores_of(const pair_to_align& pair) const {
        return fit_.counts_edits() ? score_range{.lowest = -fit_.max_edits * (fit_.max_edits + 2), .highest = 0}
                                   : score_range{.lowest = pair.rules.least_score, .highest = pair.score};
    }

    /// A few widths serve all of a query's pairs, so that the CPU lays it out only a few times.
    [[nodiscard]] std::size_t width_for(const pair_to_align& pair) const {
        const score_range scores = scores_of(pair);
        return std::bit_ceil(1 + static_cast<std::size_t>(std::max(0, scores.highest - scores.lowest) / bonus_));
    }

    /// Those pairs have the same rows of one query.
    void add(std::size_t first, std::size_t end) {
        const std::span<const pair_to_align> some = request_.pairs.subspan(first, end - first);
        const profile& query = request_.queries[some.front().query];
        std::size_t widest = 0;
        std::ranges::for_each(some, [&](const pair_to_align& pair) { widest = std::max(widest, width_for(pair)); });
        queries_.push_back(framer_.frame(query.slice(some.front().rows.begin, some.front().rows.size()), widest));
        for (std::size_t index = first; index < end; ++index) {
            const pair_to_align& pair = request_.pairs[index];
            const std::size_t width = width_for(pair);
            const std::int64_t bonuses = 2 * static_cast<std::int64_t>(width) * bonus_;
            const score_range scores = scores_of(pair);
            if (is_hopeless(query, pair)) {
                continue;
            }
            if (bonuses + scores.highest + bonus_ > INT32_MAX) {
                too_high_.push_back(index);
                continue;
            }
            const auto skipped = static_cast<std::uint32_t>(widest - width);
            sources_.push_back(index);
            pairs_.push_back({.query = static_cast<std::uint32_t>(queries_.size() - 1),
                              .rows = {skipped, static_cast<std::uint32_t>(queries_.back().size()) - skipped},
                              .target = framer_.frame(pair.target, width),
                              .score = static_cast<int>(bonuses + scores.highest),
                              .is_exact = false,
                              .rules = {.least_score = static_cast<int>(bonuses + scores.lowest),
                                        .most = fit_.part == aligned_part::global ? 1 : pair.rules.most,
                                        .longest_boxed = SIZE_MAX,
                                        .frame = {static_cast<std::uint32_t>(width), fit_.part}}});
        }
    }

    void unframe(traced_alignment& one, const pair_to_align& pair, std::size_t width) const {
        const auto letters = static_cast<std::uint32_t>(width);
        one.query.end -= 2 * letters;
        one.target.end -= 2 * letters;
        one.columns.front().length -= letters;
        one.columns.back().length -= letters;
        std::erase_if(one.columns, [](column_run run) { return run.length == 0; });
        one.score = fit_.counts_edits()
                        ? score_of(request_.queries[pair.query].slice(pair.rows.begin, pair.rows.size()), pair.target,
                                   path_of(one.query, one.target, one.columns))
                        : one.score - 2 * static_cast<int>(width) * bonus_;
    }

    align_request request_;
    fit_rule fit_;
    scoring_scheme scheme_;
    int bonus_;
    framer framer_;
    std::vector<profile> queries_;
    std::vector<pair_to_align> pairs_;
    std::vector<std::size_t> sources_;   ///< of each of those, among the request's
    std::vector<std::size_t> too_high_;  ///< the request's pairs whose scores would overflow
};

class framing_aligner final : public batch_aligner {
public:
    explicit framing_aligner(std::unique_ptr<batch_aligner> local) : local_(std::move(local)) {}

    void download(const align_request& request) override {
        framed_.reset();
        const bool is_local = request.pairs.empty() || request.pairs.front().rules.fit.is_local();
        local_->download(is_local ? request : framed_.emplace(request).request());
    }

    void compute(const std::stop_token& stop) override { local_->compute(stop); }

    std::vector<pair_alignments> readback() override {
        std::vector<pair_alignments> found = local_->readback();
        if (framed_) {
            found = framed_->unframed(std::move(found));
            framed_.reset();
        }
        return found;
    }

private:
    std::unique_ptr<batch_aligner> local_;
    std::optional<framed_request> framed_;
};

}  // namespace

std::unique_ptr<batch_aligner> with_framing(std::unique_ptr<batch_aligner> local) {
    return std::make_unique<framing_aligner>(std::move(local));
}

}  // namespace swsearch
