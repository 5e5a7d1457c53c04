#include "search/output/profile_table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/residues.hpp"
#include "search/plan/profile_maker.hpp"

namespace swsearch {
namespace {

/// Their order is psiblast's too.
using background::amino_acids;

/// In bits: how far the letters that the scores favour are from the background.
double information_of(const score_row& row, const substitution_matrix& matrix, double lambda) {
    double total = 0;
    double weighted = 0;
    for (std::size_t acid = 0; acid < amino_acids.size(); ++acid) {
        const double odds = std::exp(lambda * row[matrix.code(amino_acids[acid])]);
        const double share = odds * background::per_thousand[acid] / 1000;
        total += share;
        weighted += share * std::log2(odds);
    }
    return std::max(0.0, weighted / total - std::log2(total));
}

}  // namespace

std::string profile_table(const io::stacked_alignment& family, const search_method& method) {
    const substitution_matrix& matrix = method.scheme.matrix;
    const position_scores own_rows =
        make_profile(family, context_of(family.query, method, cpu::supported_kernels().front()), method);
    const profile query(method.scheme, family.query, own_rows ? std::span(*own_rows) : std::span<const score_row>());
    std::vector<column_counts> columns = count_columns(family, matrix);
    columns.resize(query.size());
    const double ungapped_lambda = method.composition ? method.composition->ungapped_lambda() : 0;

    // Parsers count on these words and on the number of lines around the table.
    std::string text =
        "\nLast position-specific scoring matrix computed, weighted observed percentages rounded down, information per "
        "position, and relative weight of gapless real matches to pseudocounts\n         ";
    for (const char letter : fmt::format("{0}{0}", amino_acids)) {
        text += fmt::format("{:>4}", letter);
    }
    for (std::size_t position = 0; position < query.size(); ++position) {
        const column_counts& column = columns[position];
        text += fmt::format("\n{:>5} {}  ", position + 1, io::upper(family.query[position]));
        for (const char letter : amino_acids) {
            text += fmt::format("{:>4}", query.score(position, letter));
        }
        text += ' ';
        for (const double share : column.shares) {
            text += fmt::format("{:>4}", std::lround(100 * share));
        }
        text += fmt::format("  {:.2f} {:.2f}", information_of(query.row(position), matrix, ungapped_lambda),
                            column.weight_against_guess());
    }
    text += "\n\n                      K         Lambda\n";
    const gumbel_parameters gapped = method.significance ? method.significance->parameters() : gumbel_parameters{};
    for (const std::string kind : {"Standard", "PSI"}) {
        text += fmt::format("{:<21}{:.4f}     {:.4f}\n", kind + " Ungapped", 0.0, ungapped_lambda);
        text += fmt::format("{:<21}{:.4f}     {:.4f}\n", kind + " Gapped", gapped.k, gapped.lambda);
    }
    return text;
}

}  // namespace swsearch
