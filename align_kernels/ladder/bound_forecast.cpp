#include "align_kernels/ladder/bound_forecast.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "align_kernels/ladder/tuning.hpp"

namespace swsearch {
namespace {

using tuning::longest_sampled;
using tuning::sample_pairs;

/// Evenly spaced by letters, so that a long sequence counts for as much as its cells do.
template <class sequence>
std::array<std::size_t, sample_pairs> spaced_in(std::span<const sequence> all, double& total) {
    total = std::accumulate(all.begin(), all.end(), 0.0,
                            [](double sum, const sequence& one) { return sum + static_cast<double>(one.size()); });
    std::array<std::size_t, sample_pairs> chosen{};
    std::size_t index = 0;
    double before = 0;
    for (std::size_t i = 0; i < sample_pairs; ++i) {
        while (before + static_cast<double>(all[index].size()) <=
               total * (static_cast<double>(i) + 0.5) / sample_pairs) {
            before += static_cast<double>(all[index++].size());
        }
        chosen[i] = index;
    }
    return chosen;
}

/// Chance scores grow by this much when the cells are multiplied by e. Quartiles are not misled by a few relatives.
double gumbel_scale(std::array<int, sample_pairs> scores) {
    std::ranges::sort(scores);
    constexpr double scales_between_quartiles = 1.57;
    return (scores[sample_pairs * 3 / 4] - scores[sample_pairs / 4 - 1]) / scales_between_quartiles;
}

/// A pair that overflows is scored again after an exact pass too, so it does not count against the bound.
bool counts_against(const pass_input& input, const rung& bound, std::size_t query, int value) {
    return value + bound.slack >= input.floors[query] && value < bound.exact_below - bound.slack;
}

}  // namespace

bool bound_forecast::can_pay(const pass_input& input, const rung& bound) {
    return std::ranges::max(input.floors) > 2 * std::int64_t{input.range.highest} + bound.slack;
}

bool bound_forecast::pays(const pass_input& input, const rung& bound) {
    // The best targets tend to be the long ones.
    const bool wants_few =
        4 * static_cast<double>(input.wanted) <= kernels_.most_rescored * static_cast<double>(input.pieces.size());
    if (!wants_few && !can_pay(input, bound)) {
        return false;
    }
    if (has_paid_) {
        return true;
    }
    if (turns_off_ > 0) {
        --turns_off_;
        return false;
    }
    return wants_few || sample(input, bound).value_or(0) <= kernels_.most_rescored;
}

bool bound_forecast::learn(const pass_input& input, const rung& bound, std::span<const scored_pair> unsure,
                           double cells) {
    double left = 0;
    for (const auto [query, piece, value] : unsure) {
        if (counts_against(input, bound, query, std::min(value, INT32_MAX - bound.slack))) {
            left += static_cast<double>(input.queries[query].size() * input.pieces[piece].size());
        }
    }
    has_paid_ = left <= kernels_.most_rescored * cells;
    // Floors rise, so the first failure says little.
    failures_ = has_paid_ ? 0 : std::min(failures_ + 1, 4);
    turns_off_ = failures_ < 2 ? 0 : 1 << (2 * failures_ - 2);
    return has_paid_;
}

std::optional<double> bound_forecast::sample(const pass_input& input, const rung& bound) const {
    double rows = 0;
    double columns = 0;
    const auto queries = spaced_in(input.queries, rows);
    const auto pieces = spaced_in(input.pieces, columns);
    // All against all has each sequence on both sides, and the sample should not meet itself.
    const auto whole_piece = [&](std::size_t i) { return input.pieces[pieces[(5 * i + 3) % sample_pairs]]; };
    const auto piece_of = [&](std::size_t i) { return whole_piece(i).substr(0, longest_sampled); };
    const auto cells_sampled = [&](std::size_t i) {
        return static_cast<double>(std::min(input.queries[queries[i]].size(), longest_sampled) * piece_of(i).size());
    };
    double cost = 0;
    for (std::size_t i = 0; i < sample_pairs; ++i) {
        cost += tuning::cells_for_a_pair + cells_sampled(i);
    }
    if (cost * kernels_.speed > rows * columns) {
        return std::nullopt;
    }
    std::array<int, sample_pairs> scores{};
    for (std::size_t i = 0; i < sample_pairs; ++i) {
        scores[i] = sampler_.score_sample(input.queries[queries[i]].slice(0, longest_sampled), piece_of(i));
    }
    const double growth = gumbel_scale(scores);
    double left = 0;
    for (std::size_t i = 0; i < sample_pairs; ++i) {
        const auto whole = static_cast<double>(input.queries[queries[i]].size() * whole_piece(i).size());
        const double score = scores[i] + growth * std::log(whole / cells_sampled(i));
        // Of a long piece, only what lies near the high values is scored again.
        const double again = std::min(1.0, 2.0 * static_cast<double>(input.queries[queries[i]].longest_span()) /
                                               static_cast<double>(whole_piece(i).size()));
        left += counts_against(input, bound, queries[i], static_cast<int>(std::min(score, 1e9))) ? again : 0;
    }
    // One pair of sixteen is no evidence.
    return (left - 1) / sample_pairs;
}

}  // namespace swsearch
