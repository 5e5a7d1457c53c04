#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "align_kernels/cpu/tile.hpp"
#include "align_kernels/scoring/profile.hpp"

namespace swsearch::cpu {

/// Lays out the scores of one tile after the other.
class tile_scores {
public:
    /// The sequences must outlive this. If `is_mirrored`, tiles are turned round, and steps run up and to the left.
    // NOLINTNEXTLINE(*-member-init): the strips' scores are filled as they are needed
    tile_scores(const profile& query, std::string_view target, bool is_mirrored)
        : query_(query), target_(target), is_mirrored_(is_mirrored) {}

    /// What a step into each cell scores, until the next call.
    [[nodiscard]] const std::array<const tile_line*, tile_side>& of(tile_place where) {
        strip& own = strips_[where.strip % strips_.size()];
        if (own.number != where.strip) {
            own.number = where.strip;
            own.known_codes = 0;
            for (std::size_t row = 0; row < tile_side; ++row) {
                own.rows[row] = &query_.row(letter_at(where.strip, row, query_.size()));
            }
        }
        const substitution_matrix& matrix = query_.scheme().matrix;
        std::uint32_t codes = 0;
        for (std::size_t column = 0; column < tile_side; ++column) {
            const std::uint8_t code = matrix.code(target_[letter_at(where.column, column, target_.size())]);
            codes |= 1U << code;
            columns_[column] = &own.by_code[code];
        }
        for (std::uint32_t left = codes & ~own.known_codes; left != 0; left &= left - 1) {
            const int code = std::countr_zero(left);
            std::ranges::transform(own.rows, own.by_code[code].begin(),
                                   [code](const score_row* row) { return (*row)[code]; });
        }
        own.known_codes |= codes;
        return columns_;
    }

private:
    struct strip {
        std::uint32_t number = UINT32_MAX;
        std::uint32_t known_codes = 0;  ///< as bits
        std::array<const score_row*, tile_side> rows;
        std::array<tile_line, substitution_matrix::max_letters> by_code;
    };

    /// A step that starts outside the matrix, or ends there, may have any letter.
    [[nodiscard]] std::size_t letter_at(std::size_t tile, std::size_t offset, std::size_t length) const {
        return std::min(tile * tile_side + (is_mirrored_ ? tile_side - offset : offset) - 1, length - 1);
    }

    const profile& query_;
    std::string_view target_;
    bool is_mirrored_;
    std::array<strip, 4> strips_;  ///< a path meets each in some tiles one after the other
    std::array<const tile_line*, tile_side> columns_{};
};

}  // namespace swsearch::cpu
