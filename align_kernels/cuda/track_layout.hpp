// Lays pieces of targets end to end in tracks, as the sweep kernel reads them. Plain host code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/cuda/sweep_arguments.hpp"
#include "align_kernels/scoring/scoring.hpp"

namespace swsearch::cuda {

/// What each byte of the tracks must become before a sweep.
using code_table = std::array<std::uint8_t, 256>;

[[nodiscard]] code_table codes_of(const substitution_matrix& matrix);

struct track_shape {
    int strings;         ///< in a track, as many as there are targets in a register
    std::size_t copies;  ///< so many tracks in a row are equally long
    std::size_t warps;
    std::size_t bands;
    int multiprocessors;
    std::size_t shortest = 1024;  ///< in steps, if there are enough pieces
};

/// One with two strings also serves a kernel that wants one, as twice as many tracks.
class track_layout {
public:
    /// `pieces` index `letters`.
    track_layout(std::span<const std::string_view> letters, std::span<const std::uint32_t> pieces, track_shape shape);

    /// In the order of the score matrix.
    [[nodiscard]] const std::vector<std::uint32_t>& pieces() const { return pieces_; }
    /// Where a piece starts among the words, by its place in that order.
    [[nodiscard]] std::size_t first_word(std::size_t place) const { return first_words_[place]; }
    [[nodiscard]] std::size_t bytes() const { return steps(1) * step_columns; }
    /// Writes bytes() of them.
    void write_letters(std::span<const std::string_view> letters, char* words) const;

    [[nodiscard]] std::size_t copies() const { return copies_; }

    // These are for a kernel with so many strings in a track.
    [[nodiscard]] std::size_t tracks(int strings) const { return tracks_.size() * strings_ / strings; }
    [[nodiscard]] std::size_t steps(int strings) const { return steps_ * strings_ / strings; }
    void write_tracks(int strings, track* out) const;

private:
    std::size_t strings_;
    std::size_t copies_;
    std::size_t steps_ = track_margin;
    std::vector<track> tracks_;
    std::vector<std::uint32_t> pieces_;
    std::vector<std::uint32_t> first_words_;
};

}  // namespace swsearch::cuda
