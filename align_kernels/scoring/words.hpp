// Words: runs of identical bases, which megablast asks of an alignment. In place of one of a word's bases, the target
// may have an ambiguity code that stands for it, since BLAST+ takes such a code for one of its bases when it looks for
// words. Other codes and masked letters break a run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string_view>
#include <utility>
#include <vector>

#include "align_kernels/scoring/profile.hpp"

namespace swsearch {

/// The bases that each letter stands for, as bits. A masked letter has none.
class base_table {
public:
    explicit base_table(const substitution_matrix& matrix);

    [[nodiscard]] unsigned operator[](char letter) const { return bases_[static_cast<unsigned char>(letter)]; }

private:
    std::array<std::uint8_t, 256> bases_{};
};

/// Follows a diagonal, one pair of letters after the other.
class word_run {
public:
    /// Takes what base_table has for the two letters.
    void add(unsigned query, unsigned target) {
        if ((query & target) == 0 || (query & (query - 1)) != 0) {
            length_ = identical_ = 0;
        } else if (query == target) {
            ++length_;
            ++identical_;
        } else {
            length_ = std::exchange(identical_, 0) + 1;
        }
    }

    /// Of the longest word that ends with the latest pair.
    [[nodiscard]] std::size_t length() const { return length_; }

private:
    std::uint32_t length_ = 0;
    std::uint32_t identical_ = 0;  ///< since the latest ambiguity code
};

/// Some words that follow each other on one diagonal.
struct word_match {
    std::uint32_t query;
    std::uint32_t target;
    std::uint32_t in_query;
    std::uint32_t in_target;
    std::uint32_t length;
};

/// Finds the words of some queries in any targets. Several threads may use it at once.
class word_index {
public:
    /// The queries share one scheme, and must outlive this. It is made to suit about so many letters of targets.
    word_index(std::span<const profile> queries, std::size_t word, std::size_t target_letters);

    /// Hands `take` every word, target by target, until it returns false or a stop comes. The time follows the
    /// targets' lengths and the number of words.
    void find(std::span<const std::string_view> targets, const std::function<bool(const word_match&)>& take,
              const std::stop_token& stop) const;

    /// Which keys are taken; words.cpp explains them.
    struct key_spacing {
        std::size_t length;
        std::size_t in_queries;
        std::size_t in_targets;
    };

private:
    struct bucket {
        std::uint32_t latest;  ///< of its entries; 0 for none
        std::uint32_t marks;   ///< a bit for each of their keys, which spares most lookups the entries
    };
    struct entry {
        std::uint32_t key;
        std::uint32_t query;
        std::uint32_t start;
        std::uint32_t earlier;
    };

    [[nodiscard]] std::size_t place_of(std::uint32_t key) const;
    void take_words_at(word_match key, std::string_view target, const std::function<bool(const word_match&)>& take,
                       bool& goes_on) const;

    std::span<const profile> queries_;
    std::size_t word_;
    base_table bases_;
    key_spacing spacing_;
    std::vector<bucket> buckets_;
    std::vector<entry> entries_;
};

}  // namespace swsearch
