#include "search/plan/profile_maker.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "io/residues.hpp"
#include "search/engine/engine.hpp"
#include "search/request/observer.hpp"

namespace swsearch {
namespace {

/// Hits cover different parts of a query, so both are judged nearby: within so many columns to either side.
constexpr std::size_t weight_reach = 15;
constexpr std::size_t diversity_reach = 50;

/// A gap, or a letter that is no amino acid.
constexpr std::uint8_t none = background::amino_acids.size();

/// A row from its first amino acid to its last, as their places in background::amino_acids.
struct coded_row {
    std::size_t first;
    std::vector<std::uint8_t> acids;
};

/// Sums of values within a reach of a place.
class window_sums {
public:
    void add(double value) { before_.push_back(before_.back() + value); }

    [[nodiscard]] double around(std::size_t place, std::size_t reach) const {
        return before_[std::min(place + reach + 1, before_.size() - 1)] - before_[place - std::min(place, reach)];
    }

private:
    std::vector<double> before_{0};
};

/// The query, and the rows that differ from it.
std::vector<coded_row> coded_rows(const io::stacked_alignment& family, const substitution_matrix& matrix) {
    std::array<std::uint8_t, substitution_matrix::max_letters> acid_of_code{};
    acid_of_code.fill(none);
    for (std::uint8_t acid = 0; acid < none; ++acid) {
        acid_of_code[matrix.code(background::amino_acids[acid])] = acid;
    }
    acid_of_code[matrix.code(io::stacked_alignment::gap)] = none;
    const auto acid_of = [&](char letter) { return acid_of_code[matrix.code(letter)]; };
    const auto is_acid = [&](char letter) { return acid_of(letter) != none; };

    std::vector<coded_row> rows;
    const auto add = [&](const std::string& letters) {
        const auto first = std::ranges::find_if(letters, is_acid);
        const auto last = std::find_if(letters.rbegin(), std::reverse_iterator(first), is_acid).base();
        coded_row& row = rows.emplace_back(coded_row{.first = static_cast<std::size_t>(first - letters.begin()),
                                                     .acids = std::vector<std::uint8_t>(last - first)});
        std::transform(first, last, row.acids.begin(), acid_of);
    };
    add(family.query);
    const auto adds_nothing = [](std::uint8_t own, std::uint8_t querys) { return own == none || own == querys; };
    for (const std::string& letters : family.rows) {
        if (!std::ranges::equal(letters, family.query, adds_nothing, acid_of, acid_of)) {
            add(letters);
        }
    }
    return rows;
}

/// What the rows have in one column. The last of each array is for `none`.
struct column_tally {
    std::array<double, none + 1> rows{};
    std::array<double, none + 1> weights{};
    double kinds = 0;
};

/// Henikoff's weights: a column's vote is split evenly among its amino acids, and then among the rows that have each.
std::vector<column_tally> weigh(std::span<const coded_row> rows, std::size_t length) {
    std::vector<column_tally> columns(length);
    for (const coded_row& row : rows) {
        for (column_tally* column = columns.data() + row.first; const std::uint8_t acid : row.acids) {
            column->kinds += ++column->rows[acid] == 1 && acid != none ? 1 : 0;
            ++column;
        }
    }
    for (const coded_row& row : rows) {
        const std::span own = std::span(columns).subspan(row.first, row.acids.size());
        window_sums votes;
        window_sums voters;
        for (std::size_t i = 0; i < own.size(); ++i) {
            const bool is_acid = row.acids[i] != none;
            votes.add(is_acid ? 1 / (own[i].kinds * own[i].rows[row.acids[i]]) : 0);
            voters.add(is_acid ? 1 : 0);
        }
        for (std::size_t i = 0; i < own.size(); ++i) {
            own[i].weights[row.acids[i]] +=
                votes.around(i, weight_reach) / std::max(1.0, voters.around(i, weight_reach));
        }
    }
    return columns;
}

double of_amino_acids(const std::array<double, none + 1>& values) {
    return std::accumulate(values.begin(), values.begin() + none, 0.0);
}

constexpr std::string_view acids = background::amino_acids;

/// What the matrix's guess is worth, in sequences, in a column that is as varied as its neighbours.
constexpr double pseudocounts = 12;
/// A mean of many rows of the matrix is flat. It is sharpened by this power of the diversity.
constexpr double sharpening = 0.2;

/// Scores by context alone are this much of what the matrix's scale would make them, which makes gaps a little dearer.
constexpr double context_gain = 0.94;
/// The context's guess for a column is worth fewer sequences than the matrix's. As the rows become diverse, up to this
/// share of it is replaced by the matrix's guess from those rows.
constexpr double context_pseudocounts = 0.75;
constexpr double most_matrix_share = 0.65;

/// A column that is conserved among diverse rows is believed the most.
double guess_weight(const column_counts& column) {
    return pseudocounts * column.variety / column.diversity;
}

by_amino_acid normalised(by_amino_acid values) {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    std::ranges::for_each(values, [sum](double& value) { value /= sum; });
    return values;
}

by_amino_acid background_shares() {
    by_amino_acid shares{};
    std::ranges::copy(background::per_thousand, shares.begin());
    return normalised(shares);
}

class column_scorer {
public:
    column_scorer(const substitution_matrix& matrix, double lambda) : matrix_(matrix), lambda_(lambda) {}

    // These two leave the scores of the stop and of unknown letters as they are.

    /// It counts in integers, so that every machine rounds alike.
    void score(const context_odds& odds, score_row& row) const {
        constexpr int shift = 20;
        const std::int64_t factor = std::llround(std::ldexp(context_gain / lambda_ / context_odds_unit, shift));
        for_each_letter(row, [&](std::string_view meanings) {
            const std::int64_t twice = odds.at(acids.find(meanings.front())) + odds.at(acids.find(meanings.back()));
            return static_cast<double>((twice * factor + (1 << shift)) >> (shift + 1));
        });
    }

    /// `odds` may be null.
    void score(const column_counts& column, const context_odds* odds, score_row& row) const {
        const by_amino_acid expected = mix(column, guess(column, odds), odds != nullptr ? context_pseudocounts : 1);
        for_each_letter(row, [&](std::string_view meanings) {
            double here = 0;
            double anywhere = 0;
            for (const char meaning : meanings) {
                here += expected[acids.find(meaning)];
                anywhere += background_[acids.find(meaning)];
            }
            return std::round(std::log(here / anywhere) / lambda_);
        });
    }

private:
    /// Gives each letter what score_of makes of the amino acids that it stands for.
    void for_each_letter(score_row& row, auto score_of) const {
        const auto set = [&](char letter, std::string_view meanings) {
            if (matrix_.code(letter) != matrix_.code('?')) {
                row[matrix_.code(letter)] =
                    static_cast<int>(std::clamp<double>(score_of(meanings), -gap_costs::largest, gap_costs::largest));
            }
        };
        set('B', "DN");
        set('Z', "EQ");
        set('J', "IL");
        for (const char& letter : acids) {
            set(letter, {&letter, 1});
        }
    }

    /// What the matrix expects of relatives of the column's letters, and the context of the query's.
    [[nodiscard]] by_amino_acid guess(const column_counts& column, const context_odds* odds) const {
        const double matrix_share = most_matrix_share * (1 - 1 / (column.diversity * column.diversity));
        const double scale = lambda_ * std::pow(column.diversity, sharpening);
        by_amino_acid shares{};
        for (std::size_t to = 0; to < shares.size(); ++to) {
            double mean = 0;
            for (std::size_t from = 0; from < shares.size(); ++from) {
                mean += column.shares[from] * matrix_.by_letter(acids[from], acids[to]);
            }
            const double by_matrix = scale * mean;
            shares[to] = background_[to] * std::exp(odds == nullptr ? by_matrix
                                                                    : std::lerp(1.0 * (*odds)[to] / context_odds_unit,
                                                                                by_matrix, matrix_share));
        }
        return normalised(shares);
    }

    [[nodiscard]] static by_amino_acid mix(const column_counts& column, by_amino_acid shares, double worth) {
        const double seen = column.diversity - 1;
        const double guessed = worth * guess_weight(column);
        for (std::size_t acid = 0; acid < shares.size(); ++acid) {
            shares[acid] = (seen * column.shares[acid] + guessed * shares[acid]) / (seen + guessed);
        }
        return shares;
    }

    const substitution_matrix& matrix_;
    double lambda_;
    by_amino_acid background_ = background_shares();
};

}  // namespace

double column_counts::weight_against_guess() const {
    return (diversity - 1) / guess_weight(*this);
}

std::vector<column_counts> count_columns(const io::stacked_alignment& family, const substitution_matrix& matrix) {
    const std::vector<coded_row> rows = coded_rows(family, matrix);
    if (rows.size() == 1) {
        return {};
    }
    const std::vector<column_tally> tallies = weigh(rows, family.query.size());
    std::vector<column_counts> columns(tallies.size());
    window_sums entropies;
    window_sums places;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const double total = of_amino_acids(tallies[i].weights);
        double entropy = 0;
        for (std::size_t acid = 0; acid < none; ++acid) {
            if (tallies[i].weights[acid] > 0) {
                const double share = columns[i].shares[acid] = tallies[i].weights[acid] / total;
                entropy -= share * std::log(share);
            }
        }
        columns[i].variety = std::exp(entropy);
        entropies.add(entropy);
        places.add(1);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (const double total = of_amino_acids(tallies[i].weights); total > 0) {
            const double nearby = std::exp(entropies.around(i, diversity_reach) / places.around(i, diversity_reach));
            const double present = total / (total + tallies[i].weights[none]);
            columns[i].diversity = 1 + (std::clamp(nearby, 1.0, of_amino_acids(tallies[i].rows)) - 1) * present;
        }
    }
    return columns;
}

query_context context_of(std::string_view query, const search_method& method, const cpu::simd_kernels& simd) {
    return method.scores_by_context ? odds_by_context(query, simd) : query_context();
}

position_scores make_profile(const io::stacked_alignment& family, const query_context& context,
                             const search_method& method) {
    const substitution_matrix& matrix = method.scheme.matrix;
    const std::vector<column_counts> columns = count_columns(family, matrix);
    if ((columns.empty() && !method.scores_by_context) || !method.composition) {
        return nullptr;
    }
    const column_scorer scorer(matrix, method.composition->ungapped_lambda());
    std::vector<score_row> rows;
    rows.reserve(family.query.size());
    for (const char letter : family.query) {
        const std::size_t position = rows.size();
        score_row& row = rows.emplace_back(matrix.row(matrix.code(letter)));
        if (matrix.masks_lower_case() && std::islower(static_cast<unsigned char>(letter)) != 0) {
            continue;
        }
        if (!columns.empty() && std::ranges::max(columns[position].shares) > 0) {
            scorer.score(columns[position], context.empty() ? nullptr : &context[position], row);
        } else if (!context.empty() && acids.find(io::upper(letter)) != std::string_view::npos) {
            scorer.score(context[position], row);
        }
    }
    return std::make_shared<const std::vector<score_row>>(std::move(rows));
}

std::vector<position_scores> make_profiles(const io::sequence_chunk& queries,
                                           std::span<const std::shared_ptr<const io::stacked_alignment>> families,
                                           std::span<query_context> contexts, const search_method& method,
                                           engine& machine, const std::stop_token& stop) {
    std::vector<position_scores> profiles(method.scores_by_context ? queries.size() : families.size());
    machine.threads().for_each(profiles.size(), [&](std::size_t index) {
        throw_if_stopped(stop);
        const io::stacked_alignment alone{.header = "", .query = std::string(queries.residues[index])};
        query_context context = context_of(alone.query, method, machine.simd());
        profiles[index] = make_profile(families.empty() ? alone : *families[index], context, method);
        if (!contexts.empty()) {
            contexts[index] = std::move(context);
        }
    });
    return profiles;
}

}  // namespace swsearch
