#include "search/statistics/dust.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "align_kernels/scoring/matrices.hpp"

namespace swsearch {
namespace {

constexpr std::size_t dust_window = 64;
constexpr std::size_t most_triplets = dust_window - 2;
constexpr int dust_level = 2;

struct triplet {
    std::uint8_t bases;
    double best_score = 0;  ///< of the masked stretches so far that start here
};

/// A stretch of n triplets scores the number of its pairs of equal triplets, over n - 1. DUST masks a stretch that
/// scores above the level, and no less than any part of it does. Returns the length of the longest such stretch that
/// ends with the window's last triplet, or 0.
std::size_t longest_masked_end(std::span<triplet> window) {
    std::array<int, 64> counts{};
    int equal_pairs = 0;
    double best_part = 0;
    std::size_t longest = 0;
    for (std::size_t length = 1; length <= window.size(); ++length) {
        triplet& first = window[window.size() - length];
        equal_pairs += counts[first.bases]++;
        best_part = std::max(best_part, first.best_score);
        const auto others = static_cast<int>(length - 1);
        if (equal_pairs > dust_level * others && 1.0 * equal_pairs / others >= best_part) {
            best_part = first.best_score = 1.0 * equal_pairs / others;
            longest = length;
        }
    }
    return longest;
}

}  // namespace

std::vector<bool> dust_mask(std::string_view bases, std::size_t begin, std::size_t end) {
    std::vector<bool> mask(end - begin);
    std::vector<triplet> triplets;  // since the latest ambiguity code
    std::array<int, 64> in_window{};
    unsigned latest = 0;
    std::size_t run = 0;
    for (std::size_t at = begin - std::min(begin, dust_window); at < std::min(bases.size(), end + dust_window); ++at) {
        const unsigned base = bases_of(bases[at]);
        if (!std::has_single_bit(base)) {
            run = 0;
            triplets.clear();
            in_window = {};
            continue;
        }
        latest = (latest << 2U | static_cast<unsigned>(std::countr_zero(base))) & 63U;
        if (++run < 3) {
            continue;
        }
        triplets.push_back({.bases = static_cast<std::uint8_t>(latest)});
        if (triplets.size() > most_triplets) {
            --in_window[triplets[triplets.size() - 1 - most_triplets].bases];
        }
        // A stretch would score more without a last triplet that has no more equals than the level.
        if (in_window[latest]++ <= dust_level) {
            continue;
        }
        const std::size_t masked =
            longest_masked_end(std::span(triplets).last(std::min(triplets.size(), most_triplets)));
        for (std::size_t letter = std::max(at - 1 - masked, begin); masked > 0 && letter < std::min(at + 1, end);
             ++letter) {
            mask[letter - begin] = true;
        }
    }
    return mask;
}

}  // namespace swsearch
