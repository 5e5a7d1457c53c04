// An alignment becomes a score for each position of its query and each letter. docs/profiles.md has the method.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "align_kernels/scoring/scoring.hpp"
#include "io/text/alignment_reader.hpp"
#include "search/context/context_model.hpp"
#include "search/plan/batches.hpp"
#include "search/statistics/background.hpp"

namespace swsearch {

/// A number for each of background::amino_acids.
using by_amino_acid = std::array<double, background::amino_acids.size()>;

/// What an alignment says about one position of its query.
struct column_counts {
    by_amino_acid shares{};  ///< of the weighted rows; all 0 if no row has an amino acid there
    double variety = 1;      ///< the number of equally common amino acids that have the entropy of the shares
    double diversity = 1;    ///< how many unrelated sequences the rows are worth, by the variety nearby

    /// How much the shares count in a profile, if the matrix's guess counts 1.
    [[nodiscard]] double weight_against_guess() const;
};

/// Letters that the matrix scores as no amino acid are not counted. Empty if no row differs from the query.
[[nodiscard]] std::vector<column_counts> count_columns(const io::stacked_alignment& family,
                                                       const substitution_matrix& matrix);

/// What the model of --sensitive says about each position of a query. Empty if the method does not use it.
using query_context = std::vector<context_odds>;

[[nodiscard]] query_context context_of(std::string_view query, const search_method& method,
                                       const cpu::simd_kernels& simd);

/// The scores are on the scale of the method's matrix, so that its gap costs hold for them. The method must have a rule
/// for composition. Null if neither a row nor the context says more than the query's letters do.
[[nodiscard]] position_scores make_profile(const io::stacked_alignment& family, const query_context& context,
                                           const search_method& method);

/// The same for each query, on the engine's threads. There is a family for each, or none. Empty if there are no
/// profiles. Unless `contexts` is empty, it has a place for each query, and gets that query's context.
[[nodiscard]] std::vector<position_scores> make_profiles(
    const io::sequence_chunk& queries, std::span<const std::shared_ptr<const io::stacked_alignment>> families,
    std::span<query_context> contexts, const search_method& method, engine& machine, const std::stop_token& stop);

}  // namespace swsearch
