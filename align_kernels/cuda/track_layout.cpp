#include "align_kernels/cuda/track_layout.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "align_kernels/cuda/tuning.hpp"
#include "align_kernels/ladder/tracks.hpp"

namespace swsearch::cuda {
namespace {

/// Bytes that are no letters, which become the two codes after the letters'.
constexpr char padding_byte = 0;
constexpr char end_byte = 1;

void prefetch(std::string_view letters) {
    for (std::size_t place = 0; place < std::min<std::size_t>(letters.size(), 640); place += 64) {
        __builtin_prefetch(letters.data() + place);
    }
}

std::uint32_t steps_of(std::string_view piece) {
    return static_cast<std::uint32_t>(piece.size() / step_columns + 1);
}

/// Puts idle warps among those with tracks, so that all blocks have about as many. A few long tracks get more blocks,
/// as far as half of the card, since a warp among few runs faster.
std::vector<bundle> spread_over_blocks(std::vector<bundle> warps, track_shape shape) {
    if (warps.empty() || warps.front().length <= tuning::longest_track) {
        return warps;
    }
    const std::size_t blocks =
        std::max(divide_up(warps.size(), shape.warps),
                 std::min(warps.size() / tuning::fewest_block_warps, shape.multiprocessors / 2 / shape.bands));
    const std::size_t per_block = divide_up(warps.size(), blocks);
    std::vector<bundle> spread;
    for (std::size_t warp = 0; warp < warps.size(); ++warp) {
        bundle idle{};
        idle.tracks.resize(warps[warp].tracks.size());
        spread.resize(warp / per_block * shape.warps + warp % per_block, idle);
        spread.push_back(std::move(warps[warp]));
    }
    return spread;
}

}  // namespace

code_table codes_of(const substitution_matrix& matrix) {
    code_table codes{};
    for (std::size_t byte = 0; byte < codes.size(); ++byte) {
        codes[byte] = matrix.code(static_cast<char>(byte));
    }
    codes[padding_byte] = static_cast<std::uint8_t>(matrix.letters());
    codes[end_byte] = static_cast<std::uint8_t>(matrix.letters() + 1);
    return codes;
}

track_layout::track_layout(std::span<const std::string_view> letters, std::span<const std::uint32_t> pieces,
                           track_shape shape)
    : strings_(shape.strings), copies_(shape.copies) {
    std::vector<track_item> items;
    items.reserve(pieces.size());
    std::size_t total = 0;
    for (const std::uint32_t piece : pieces) {
        items.push_back({.length = steps_of(letters[piece]), .index = piece});
        total += items.back().length;
    }
    const std::size_t group_steps = divide_up(total, strings_ * copies_ * shape.warps);
    const std::size_t length =
        std::clamp(group_steps * shape.bands / shape.multiprocessors, shape.shortest, tuning::longest_track);

    pieces_.reserve(pieces.size());
    for (const bundle& warp : spread_over_blocks(
             lay_in_tracks(std::move(items),
                           {.tracks = strings_ * copies_, .bundles = divide_up(group_steps, length) * shape.warps}),
             shape)) {
        for (std::size_t string = 0; string < warp.tracks.size(); ++string) {
            if (string % strings_ == 0) {
                tracks_.push_back({.first_step = static_cast<std::uint32_t>(steps_),
                                   .steps = static_cast<std::uint32_t>(warp.length),
                                   .first_target = {}});
                steps_ += warp.length + track_margin;
            }
            tracks_.back().first_target[string % strings_] = static_cast<std::uint32_t>(pieces_.size());
            pieces_.insert(pieces_.end(), warp.tracks[string].begin(), warp.tracks[string].end());
        }
    }
    first_words_.resize(pieces_.size());
    for (std::size_t string = tracks_.size() * strings_, end = pieces_.size(); string-- > 0;) {
        const track& path = tracks_[string / strings_];
        const std::size_t first = path.first_target[string % strings_];
        std::size_t word = string % strings_ * steps_ + path.first_step;
        for (std::size_t place = first; place < end; word += steps_of(letters[pieces_[place++]])) {
            first_words_[place] = static_cast<std::uint32_t>(word);
        }
        end = first;
    }
}

void track_layout::write_tracks(int strings, track* out) const {
    if (std::cmp_equal(strings, strings_)) {
        std::ranges::copy(tracks_, out);
        return;
    }
    for (const track& path : tracks_) {
        for (std::size_t string = 0; string < strings_; ++string) {
            *out++ = {.first_step = static_cast<std::uint32_t>(string * steps_ + path.first_step),
                      .steps = path.steps,
                      .first_target = {path.first_target[string]}};
        }
    }
}

void track_layout::write_letters(std::span<const std::string_view> letters, char* words) const {
    for (std::size_t string = 0; string < strings_; ++string) {
        std::fill_n(words + string * steps_ * step_columns, track_margin * step_columns, padding_byte);
    }
    std::size_t place = 0;
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        const track& path = tracks_[i];
        for (std::size_t string = 0; string < strings_; ++string) {
            char* out = words + (string * steps_ + path.first_step) * step_columns;
            char* const end = out + std::size_t{path.steps + track_margin} * step_columns;
            const std::size_t last = string + 1 < strings_    ? path.first_target[string + 1]
                                     : i + 1 < tracks_.size() ? tracks_[i + 1].first_target[0]
                                                              : pieces_.size();
            for (; place < last; ++place) {
                const std::string_view piece = letters[pieces_[place]];
                // Pieces come in no order that the hardware could foresee.
                prefetch(letters[pieces_[std::min(place + 5, pieces_.size() - 1)]]);
                char* const next = out + std::size_t{steps_of(piece)} * step_columns;
                constexpr std::array<char, step_columns> last_word{padding_byte, padding_byte, padding_byte, end_byte};
                std::ranges::copy(last_word, next - step_columns);
                std::memcpy(out, piece.data(), piece.size());
                out = next;
            }
            std::fill(out, end, padding_byte);
        }
    }
}

}  // namespace swsearch::cuda
