#include "align_kernels/ladder/framing_scanner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "align_kernels/ladder/request_part.hpp"
#include "align_kernels/ladder/surroundings.hpp"
#include "align_kernels/ladder/tuning.hpp"
#include "align_kernels/scoring/framing.hpp"

namespace swsearch {
namespace {

/// No stretch of any pair scores more, and no pair's best fit scores less.
score_range scores_of_fits(const scan_request& request) {
    std::int64_t rows = 0;
    std::int64_t perfect = 0;
    score_range letters = request.queries.front().range();
    for (const profile& query : request.queries) {
        rows = std::max(rows, std::ssize(query.letters()));
        perfect = std::max(perfect, query.perfect_score());
        letters = letters.with(query.range());
    }
    const std::int64_t columns = std::ssize(std::ranges::max(request.targets, {}, &std::string_view::size));
    const gap_costs gaps = request.scheme().gaps;
    const std::int64_t whole =
        std::max(request.fit.has_whole_query() ? rows : 0, request.fit.has_whole_target() ? columns : 0);
    // One gap for the whole sequence; or, if both are whole, pairs as far as they go and then a gap.
    const std::int64_t loss =
        gaps.open + whole * std::max(gaps.extend, request.fit.part == aligned_part::global ? -letters.lowest : 0);
    const std::int64_t highest = std::min(perfect, columns * std::max(0, letters.highest));
    if (highest + loss > INT32_MAX / 4) {
        throw std::runtime_error("the scores of whole sequences this long could pass the limit of 2^29");
    }
    return {.lowest = static_cast<int>(-loss), .highest = static_cast<int>(highest)};
}

/// The bonus grows with the longest sequence, so the long ones go apart, and the others keep their narrow cells.
std::vector<request_part> parts_by_length(const scan_request& request) {
    const auto numbers = [&request](auto sequences) {
        std::array<std::vector<std::uint32_t>, 2> by_length;
        for (std::uint32_t index = 0; index < sequences.size(); ++index) {
            const bool is_long = request.scores_fits && sequences[index].size() > tuning::longest_narrowly_framed;
            by_length[is_long ? 1 : 0].push_back(index);
        }
        return by_length;
    };
    std::vector<request_part> parts;
    for (const auto targets = numbers(request.targets); const auto& some_queries : numbers(request.queries)) {
        for (const auto& some_targets : targets) {
            if (!some_queries.empty() && !some_targets.empty()) {
                parts.emplace_back(request, some_queries, some_targets);
            }
        }
    }
    return parts;
}

class framing_scanner final : public scanner {
public:
    explicit framing_scanner(std::unique_ptr<scanner> local) : local_(std::move(local)) {}

    void download(const scan_request& request) override {
        request_ = request;
        result_ = {};
        if (!is_framed()) {
            local_->download(request);
        }
    }

    void compute(const std::stop_token& stop) override {
        if (!is_framed()) {
            local_->compute(stop);
            return;
        }
        for (const request_part& part : parts_by_length(request_)) {
            scan_result some = scan_framed(part.request(), stop);
            part.renumber(some.pairs);
            result_.pairs.insert(result_.pairs.end(), some.pairs.begin(), some.pairs.end());
            result_.rescored_cells += some.rescored_cells;
        }
    }

    scan_result readback() override {
        scan_result found = is_framed() ? std::exchange(result_, {}) : local_->readback();
        if (!request_.fit.is_local() && !request_.scores_fits) {
            std::ranges::for_each(found.pairs, [this](found_pair& pair) { widen(pair); });
        }
        request_ = {};
        return found;
    }

private:
    [[nodiscard]] bool is_framed() const {
        return request_.fit.counts_edits() || (request_.scores_fits && !request_.fit.is_local());
    }

    scan_result scan_framed(const scan_request& request, const std::stop_token& stop) {
        const fit_rule fit = request.fit;
        const score_range scores =
            fit.counts_edits() ? score_range{.lowest = -fit.max_edits, .highest = 0} : scores_of_fits(request);
        const int bonus = scores.highest - scores.lowest + 1;
        framer frames(fit.counts_edits() ? edit_scheme(request.scheme(), 1, 0) : request.scheme(), fit.part, bonus);
        std::vector<profile> queries;
        std::vector<std::string_view> targets;
        std::ranges::for_each(request.queries, [&](const profile& one) { queries.push_back(frames.frame(one, 1)); });
        std::ranges::for_each(request.targets, [&](std::string_view one) { targets.push_back(frames.frame(one, 1)); });
        const std::vector<int> floors(queries.size(), 2 * bonus + scores.lowest);
        local_->download({.queries = queries, .targets = targets, .floors = floors});
        local_->compute(stop);
        scan_result found = local_->readback();
        const auto unframed = [](letter_range range, std::size_t length) {
            const auto last = static_cast<std::uint32_t>(length - 1);
            return letter_range{std::min(std::max(range.begin, 1U) - 1, last), std::min(range.end, last + 1)};
        };
        for (found_pair& pair : found.pairs) {
            const profile& query = request.queries[pair.query];
            pair.score = fit.counts_edits() ? static_cast<int>(std::max<std::int64_t>(1, query.perfect_score()))
                                            : pair.score - 2 * bonus;
            pair.rows = unframed(pair.rows, query.size());
            pair.window = unframed(pair.window, request.targets[pair.target].size());
        }
        return found;
    }

    void widen(found_pair& pair) const {
        if (!request_.fit.counts_edits()) {
            widen_by_span(pair, request_);
        }
        if (request_.fit.has_whole_query()) {
            pair.rows = {0, static_cast<std::uint32_t>(request_.queries[pair.query].size())};
        }
        if (request_.fit.has_whole_target()) {
            pair.window = {0, static_cast<std::uint32_t>(request_.targets[pair.target].size())};
        }
    }

    std::unique_ptr<scanner> local_;
    scan_request request_;
    scan_result result_;  ///< of a framed scan
};

}  // namespace

std::unique_ptr<scanner> with_framing(std::unique_ptr<scanner> local) {
    return std::make_unique<framing_scanner>(std::move(local));
}

}  // namespace swsearch
