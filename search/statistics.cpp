#include "search/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace swsearch {
namespace {

/// Scores beyond the table get a bound of 0. They are far past any usual E-value limit.
constexpr int bounded_scores = 256;

}  // namespace

statistics::statistics(const gumbel_parameters& parameters) : parameters_(parameters) {
    for (int score = 0; score < bounded_scores; ++score) {
        least_room_.push_back(least_room_per_residue(score));
    }
}

double statistics::bits(int score) const {
    return (parameters_.lambda * score - std::log(parameters_.k)) / std::numbers::ln2;
}

double statistics::spread(linear_fit fit, int score) const {
    return std::max(2 * fit.slope / parameters_.lambda, fit.slope * score + fit.intercept);
}

statistics::room statistics::room_in(double length, int score) const {
    const double mean = length - (parameters_.mean.slope * score + parameters_.mean.intercept);
    const double deviation = std::sqrt(spread(parameters_.variance, score));
    const double z = mean / deviation;
    const double chance = std::erfc(-z / std::numbers::sqrt2) / 2;
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return {.expected = std::max(0.0, mean * chance + deviation * density), .chance_of_any = chance};
}

double statistics::evalue(int score, pair_lengths lengths, std::uint64_t database_residues) const {
    const auto target_length = static_cast<double>(lengths.target);
    const room query = room_in(static_cast<double>(lengths.query), score);
    const room target = room_in(target_length, score);
    const double area = query.expected * target.expected +
                        spread(parameters_.covariance, score) * query.chance_of_any * target.chance_of_any;
    return area * parameters_.k * std::exp(-parameters_.lambda * score) *
           (static_cast<double>(database_residues) / target_length);
}

/// The room grows with the length, so between two lengths the ratio is at least the shorter's room over the longer.
/// It is also at least the length less the alignment's mean length, which ends the search.
double statistics::least_room_per_residue(int score) const {
    const double mean = parameters_.mean.slope * score + parameters_.mean.intercept;
    double least = 1;
    for (double length = 1; 1 - mean / length < least && length < 1e10;) {
        const double next = std::ceil(length * 1.2);
        least = std::min(least, room_in(length, score).expected / next);
        length = next;
    }
    return least;
}

double statistics::least_evalue(int score, std::size_t query_length, std::uint64_t database_residues) const {
    if (score >= bounded_scores) {
        return 0;
    }
    constexpr double rounding_margin = 0.999;
    return rounding_margin * room_in(static_cast<double>(query_length), score).expected * least_room_[score] *
           parameters_.k * std::exp(-parameters_.lambda * score) * static_cast<double>(database_residues);
}

}  // namespace swsearch
