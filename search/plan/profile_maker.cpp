#include "search/plan/profile_maker.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <utility>

#include "search/engine/engine.hpp"
#include "search/plan/column_counts.hpp"

namespace swsearch {
namespace {

constexpr std::string_view acids = background::amino_acids;

/// What the matrix's guess is worth, in sequences, in a column that is as varied as its neighbours.
constexpr double pseudocounts = 12;
/// A mean of many rows of the matrix is flat. It is sharpened by this power of the diversity.
constexpr double sharpening = 0.2;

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

    /// Leaves the scores of the stop and of unknown letters as they are.
    void score(const column_counts& column, score_row& row) const {
        const by_amino_acid expected = mix(column, guess(column));
        const auto set = [&](char letter, std::string_view meanings) {
            double here = 0;
            double anywhere = 0;
            for (const char meaning : meanings) {
                here += expected[acids.find(meaning)];
                anywhere += background_[acids.find(meaning)];
            }
            if (matrix_.code(letter) != matrix_.code('?')) {
                const double exact = std::log(here / anywhere) / lambda_;
                row[matrix_.code(letter)] =
                    static_cast<int>(std::lround(std::clamp<double>(exact, -gap_costs::largest, gap_costs::largest)));
            }
        };
        set('B', "DN");
        set('Z', "EQ");
        set('J', "IL");
        for (const char& letter : acids) {
            set(letter, {&letter, 1});
        }
    }

private:
    /// What the matrix expects of relatives of the column's letters.
    [[nodiscard]] by_amino_acid guess(const column_counts& column) const {
        const double scale = lambda_ * std::pow(column.diversity, sharpening);
        by_amino_acid shares{};
        for (std::size_t to = 0; to < shares.size(); ++to) {
            double mean = 0;
            for (std::size_t from = 0; from < shares.size(); ++from) {
                mean += column.shares[from] * matrix_.by_letter(acids[from], acids[to]);
            }
            shares[to] = background_[to] * std::exp(scale * mean);
        }
        return normalised(shares);
    }

    /// A column that is conserved among diverse rows is believed the most.
    [[nodiscard]] static by_amino_acid mix(const column_counts& column, by_amino_acid shares) {
        const double seen = column.diversity - 1;
        const double guessed = pseudocounts * column.variety / column.diversity;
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

position_scores make_profile(const io::stacked_alignment& family, const search_method& method) {
    const substitution_matrix& matrix = method.scheme.matrix;
    const std::vector<column_counts> columns = count_columns(family, matrix);
    if (columns.empty() || !method.composition) {
        return nullptr;
    }
    const column_scorer scorer(matrix, method.composition->ungapped_lambda());
    std::vector<score_row> rows;
    rows.reserve(columns.size());
    for (const char letter : family.query) {
        const column_counts& column = columns[rows.size()];
        score_row& row = rows.emplace_back(matrix.row(matrix.code(letter)));
        const bool is_masked = matrix.masks_lower_case() && std::islower(static_cast<unsigned char>(letter)) != 0;
        if (!is_masked && std::ranges::max(column.shares) > 0) {
            scorer.score(column, row);
        }
    }
    return std::make_shared<const std::vector<score_row>>(std::move(rows));
}

std::vector<position_scores> make_profiles(std::span<const std::shared_ptr<const io::stacked_alignment>> families,
                                           const search_method& method, engine& machine) {
    std::vector<position_scores> profiles(families.size());
    machine.threads().for_each(families.size(),
                               [&](std::size_t index) { profiles[index] = make_profile(*families[index], method); });
    return profiles;
}

}  // namespace swsearch
