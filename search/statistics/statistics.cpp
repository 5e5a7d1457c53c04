#include "search/statistics/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace swsearch {
namespace {

using io::search_mode;

/// Scores beyond the table get a bound of 0. They are far past any usual E-value limit.
constexpr int bounded_scores = 256;

/// How much of a sequence an alignment of some score leaves free, taking its length as normally distributed.
struct room {
    double expected;
    double chance_of_any;
};

double spread(const gumbel_parameters& parameters, linear_fit fit, double score) {
    return std::max(2 * fit.slope / parameters.lambda, fit.at(score));
}

room room_in(const gumbel_parameters& parameters, double length, double score) {
    const double mean = length - parameters.mean.at(score);
    const double deviation = std::sqrt(spread(parameters, parameters.variance, score));
    const double z = mean / deviation;
    const double chance = std::erfc(-z / std::numbers::sqrt2) / 2;
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return {.expected = std::max(0.0, mean * chance + deviation * density), .chance_of_any = chance};
}

/// The room grows with the length, so between two lengths the ratio is at least the shorter's room over the longer.
/// It is also at least the length less the alignment's mean length, which ends the search.
double least_room_per_residue(const gumbel_parameters& parameters, int score) {
    double least = 1;
    for (double length = 1; 1 - parameters.mean.at(score) / length < least && length < 1e10;) {
        const double next = std::ceil(length * 1.2);
        least = std::min(least, room_in(parameters, length, score).expected / next);
        length = next;
    }
    return least;
}

}  // namespace

double alignment_area(const gumbel_parameters& parameters, double score, pair_lengths lengths) {
    const room query = room_in(parameters, static_cast<double>(lengths.query), score);
    const room target = room_in(parameters, static_cast<double>(lengths.target), score);
    return query.expected * target.expected +
           spread(parameters, parameters.covariance, score) * query.chance_of_any * target.chance_of_any;
}

statistics::statistics(const gumbel_parameters& parameters, search_mode mode, std::uint64_t fixed_space)
    : parameters_(parameters),
      mode_(mode),
      fixed_space_(static_cast<double>(fixed_space)),
      least_room_(std::make_shared<std::vector<std::atomic<double>>>(bounded_scores)) {}

double statistics::bits(discounted_score score, score_line calibration) const {
    return (parameters_.lambda * std::max(0.0, calibration.at(score.fair() - score.raw % parameters_.score_unit)) -
            std::log(parameters_.k)) /
           std::numbers::ln2;
}

double statistics::aligned_residues(database_size database) const {
    return static_cast<double>(std::max<std::uint64_t>(1, database.residues / (mode_ == search_mode::tblastn ? 3 : 1)));
}

double statistics::chance_per_cell(discounted_score score, score_line calibration) const {
    const double chance = parameters_.k * std::exp(-parameters_.lambda *
                                                   calibration.at(score.fair() - score.raw % parameters_.score_step));
    // Nearer to the end of a double's range, E-values would lose digits, and some programs refuse to read them.
    return chance < 1e-300 ? 0 : chance;
}

/// Takes from every sequence the length of an alignment that would have an E-value of 1 in what is left, but leaves
/// K times the space no smaller than the query or the database.
search_space statistics::adjusted_space(double query_length, database_size database) const {
    if (fixed_space_ > 0) {
        return {.length_adjustment = 0, .cells = fixed_space_};
    }
    const double residues =
        mode_ == search_mode::blastn ? static_cast<double>(database.residues) : aligned_residues(database);
    if (!database.is_whole) {
        // Short sequences that are still to come could shrink it this far.
        return {.length_adjustment = 0, .cells = std::min(query_length, 1 / parameters_.k) * residues};
    }
    const auto space = [&](double cut) {
        return (query_length - cut) * std::max(0.0, residues - cut * static_cast<double>(database.sequences));
    };
    double fits = 0;
    for (double too_long = query_length; too_long - fits > 1;) {
        const double cut = std::floor((fits + too_long) / 2);
        const double expected = parameters_.k * space(cut);
        const bool allowed = expected >= std::max(query_length, residues) &&
                             cut <= parameters_.mean.at(std::log(expected) / parameters_.lambda);
        (allowed ? fits : too_long) = cut;
    }
    return {.length_adjustment = fits, .cells = space(fits)};
}

double statistics::evalue(discounted_score score, pair_lengths lengths, database_size database) const {
    if (score.raw >= lengths.exact_copy_score) {
        lengths.target = std::min(lengths.target, lengths.query);
    }
    const double plain = unclamped_evalue(score.raw, lengths, database);
    return score.discount > 0 ? std::max(plain, unclamped_evalue(score, lengths, database)) : plain;
}

double statistics::weight_of(database_size database, std::size_t query_length) const {
    return has_one_space() ? adjusted_space(static_cast<double>(query_length), database).cells
                           : aligned_residues(database);
}

double statistics::unclamped_evalue(discounted_score score, pair_lengths lengths, database_size database) const {
    const double weight = weight_of(database, lengths.query);
    if (has_one_space()) {
        return weight * chance_per_cell(score, lengths.calibration);
    }
    return alignment_area(parameters_, lengths.calibration.at(score.fair()), lengths) *
           chance_per_cell(score, lengths.calibration) * (weight / static_cast<double>(lengths.target));
}

double statistics::least_evalue(int score, pair_lengths lengths, database_size database) const {
    constexpr double rounding_margin = 0.999;
    const double chance =
        rounding_margin * weight_of(database, lengths.query) * chance_per_cell(score, lengths.calibration);
    if (has_one_space()) {
        return chance;
    }
    // A higher score leaves less room, so rounding up keeps the bound.
    const double calibrated = std::max(0.0, std::ceil(lengths.calibration.at(score)));
    if (calibrated >= bounded_scores) {
        return 0;
    }
    std::atomic<double>& least_room = (*least_room_)[static_cast<std::size_t>(calibrated)];
    if (least_room == 0) {
        least_room = least_room_per_residue(parameters_, static_cast<int>(calibrated));
    }
    const auto target = static_cast<double>(score >= lengths.exact_copy_score ? 1 : lengths.target);
    const double room = std::clamp(1 - parameters_.mean.at(calibrated) / target, std::min(1.0, least_room.load()), 1.0);
    return room_in(parameters_, static_cast<double>(lengths.query), calibrated).expected * room * chance;
}

}  // namespace swsearch
