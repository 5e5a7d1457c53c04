#include "search/statistics/dust.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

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

/// The latest triplets, and the counts that rule most windows out.
class triplet_window {
public:
    /// Returns what longest_masked_end does.
    std::size_t add(std::uint8_t bases) {
        triplets_.push_back({.bases = bases});
        if (triplets_.size() > most_triplets) {
            equal_pairs_ -= --in_window_[triplets_[triplets_.size() - 1 - most_triplets].bases];
        }
        equal_pairs_ += in_window_[bases]++;
        ++in_plain_end_[bases];
        for (++plain_end_; plain_end_ > most_triplets || in_plain_end_[bases] > 2 * dust_level; --plain_end_) {
            --in_plain_end_[triplets_[triplets_.size() - plain_end_].bases];
        }
        // A stretch would score more without a last triplet that has no more equals than the level.
        if (in_window_[bases] - 1 <= dust_level || std::cmp_less_equal(equal_pairs_, dust_level * plain_end_)) {
            return 0;
        }
        return longest_masked_end(std::span(triplets_).last(std::min(triplets_.size(), most_triplets)));
    }

private:
    std::vector<triplet> triplets_;
    std::array<int, 64> in_window_{};
    int equal_pairs_ = 0;  ///< in the window
    /// So many of the last triplets have none more often than twice the level. Only a longer stretch can score above
    /// it.
    std::size_t plain_end_ = 0;
    std::array<int, 64> in_plain_end_{};
};

}  // namespace

std::vector<bool> dust_mask(std::string_view bases, std::size_t begin, std::size_t end) {
    std::vector<bool> mask(end - begin);
    triplet_window window;  // since the latest ambiguity code
    unsigned latest = 0;
    std::size_t run = 0;
    for (std::size_t at = begin - std::min(begin, dust_window); at < std::min(bases.size(), end + dust_window); ++at) {
        const unsigned base = bases_of(bases[at]);
        if ((base & (base - 1)) != 0) {
            run = 0;
            window = {};
            continue;
        }
        latest = (latest << 2U | static_cast<unsigned>(std::countr_zero(base))) & 63U;
        if (++run < 3) {
            continue;
        }
        const std::size_t masked = window.add(static_cast<std::uint8_t>(latest));
        for (std::size_t letter = std::max(at - 1 - masked, begin); masked > 0 && letter < std::min(at + 1, end);
             ++letter) {
            mask[letter - begin] = true;
        }
    }
    return mask;
}

}  // namespace swsearch
