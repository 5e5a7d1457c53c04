// The scores of a pass, as both GPU kernels read them. Plain host code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "align_kernels/scoring/profile.hpp"

namespace swsearch::cuda {

/// Scores as [target code][row]. Row 0 is padding, and then come the matrix's rows and those that queries have of their
/// own. The two codes after the letters' are padding too.
class row_table {
public:
    /// Takes the queries that `chosen` names.
    row_table(std::span<const profile> queries, std::span<const std::uint32_t> chosen);

    /// The number of rows.
    [[nodiscard]] std::size_t pitch() const { return pitch_; }
    [[nodiscard]] std::size_t bytes() const { return (matrix().letters() + 2) * pitch_ * sizeof(std::int32_t); }
    [[nodiscard]] bool has_own_rows() const { return !with_own_rows_.empty(); }

    /// Adds `bias` to every score, also to that of padding.
    void write(std::int32_t* table, int padding, int bias) const;
    /// Writes the rows of up to `count` positions of a query.
    void write_rows(std::uint32_t query, std::size_t first, std::size_t count, std::uint32_t* rows) const;

private:
    [[nodiscard]] const substitution_matrix& matrix() const { return queries_.front().scheme().matrix; }

    std::span<const profile> queries_;
    std::vector<std::uint32_t> with_own_rows_;
    std::vector<std::uint32_t> first_row_;  ///< for each query that has its own
    std::size_t pitch_ = substitution_matrix::max_letters + 2;
};

}  // namespace swsearch::cuda
