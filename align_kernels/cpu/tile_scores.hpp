#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "align_kernels/cpu/simd.hpp"
#include "align_kernels/scoring/profile.hpp"

namespace swsearch::cpu {

/// Lays out the scores of one tile after the other.
template <class cell>
class tile_scores {
public:
    /// The sequences must outlive this. If `is_mirrored`, tiles are turned round, and steps run up and to the left.
    // NOLINTNEXTLINE(*-member-init): the strips' scores are filled as they are needed
    tile_scores(const profile& query, std::string_view target, bool is_mirrored)
        : query_(query), target_(target), is_mirrored_(is_mirrored) {}

    /// Valid until the next call.
    [[nodiscard]] step_scores<cell> of(tile_place where) {
        if (column_ != where.column) {
            column_ = where.column;
            used_codes_ = 0;
            for (std::size_t offset = 0; offset < tile_side; ++offset) {
                codes_[offset] = query_.scheme().matrix.code(target_[letter_at(column_, offset, target_.size())]);
                used_codes_ |= 1U << codes_[offset];
            }
        }
        strip& own = strips_[where.strip % strips_.size()];
        if (own.number != where.strip) {
            own.number = where.strip;
            own.known_codes = 0;
            for (std::size_t row = 0; row < tile_side; ++row) {
                own.rows[row] = &query_.row(letter_at(where.strip, row, query_.size()));
            }
        }
        for (std::uint32_t left = used_codes_ & ~own.known_codes; left != 0; left &= left - 1) {
            const int code = std::countr_zero(left);
            std::ranges::transform(own.rows, own.by_code[code].begin(),
                                   [code](const score_row* row) { return narrow<cell>((*row)[code]); });
        }
        own.known_codes |= used_codes_;
        return {.by_code = own.by_code.data(), .codes = codes_.data()};
    }

private:
    struct strip {
        std::uint32_t number = UINT32_MAX;
        std::uint32_t known_codes = 0;  ///< as bits
        std::array<const score_row*, tile_side> rows;
        std::array<tile_line<cell>, substitution_matrix::max_letters> by_code;
    };

    /// A step that starts outside the matrix, or ends there, may have any letter.
    [[nodiscard]] std::size_t letter_at(std::size_t tile, std::size_t offset, std::size_t length) const {
        return std::min(tile * tile_side + (is_mirrored_ ? tile_side - offset : offset) - 1, length - 1);
    }

    const profile& query_;
    std::string_view target_;
    bool is_mirrored_;
    std::array<strip, 8> strips_;  ///< a path meets each in some tiles one after the other
    std::uint32_t column_ = UINT32_MAX;
    std::array<std::uint8_t, tile_side> codes_{};  ///< of that column of tiles
    std::uint32_t used_codes_ = 0;                 ///< the same, as bits
};

}  // namespace swsearch::cpu
