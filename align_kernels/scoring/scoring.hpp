// How two letters and a gap score.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace swsearch {

/// A gap of length k costs open + k × extend, as in BLAST+. 0 ≤ open and 1 ≤ extend, both at most `largest`.
struct gap_costs {
    static constexpr int largest = 1'000'000;

    int open;
    int extend;

    [[nodiscard]] int first() const { return open + extend; }
    /// As --ungapped has them.
    [[nodiscard]] bool are_forbidden() const { return open == largest && extend == largest; }
    bool operator==(const gap_costs&) const = default;
};

/// What one query position scores against each target code.
using score_row = std::array<int, 30>;

/// Scores of letter pairs. Rows are the query's letters and columns the target's. Case matters only if masked.
class substitution_matrix {
public:
    /// The kernels need two more codes, for padding, within five bits.
    static constexpr int max_letters = std::tuple_size_v<score_row>;

    /// `scores` holds labels × labels values, row by row, each within ±gap_costs::largest.
    /// Letters that are not among the labels score as `unknown`, which must be.
    substitution_matrix(std::string_view labels, std::span<const int> scores, char unknown);

    /// Makes `letter` score as `model` does.
    void alias(char letter, char model);
    struct letter_scores {
        int in_query;  ///< against every other letter
        int in_target;
        int in_both;
    };
    /// There must be fewer than max_letters.
    void add_letter(char letter, letter_scores scores);
    /// Makes every lower-case letter score as the unknown one does.
    void mask_lower_case();
    [[nodiscard]] bool masks_lower_case() const { return masks_lower_case_; }
    /// With the query and the target in each other's place.
    [[nodiscard]] substitution_matrix transposed() const;

    [[nodiscard]] int letters() const { return letters_; }
    [[nodiscard]] int highest() const { return highest_; }
    [[nodiscard]] int lowest() const { return lowest_; }

    /// Codes run from 0 to letters() - 1.
    [[nodiscard]] std::uint8_t code(char letter) const { return codes_[static_cast<unsigned char>(letter)]; }
    [[nodiscard]] std::vector<std::uint8_t> encode(std::string_view sequence) const;

    [[nodiscard]] int by_code(int query, int target) const { return scores_[query][target]; }
    [[nodiscard]] int by_letter(char query, char target) const { return by_code(code(query), code(target)); }

    [[nodiscard]] const score_row& row(int query) const { return scores_[query]; }
    /// The most that a query's letter can add to a score.
    [[nodiscard]] int gain(char query) const { return row_gain_[code(query)]; }

private:
    void assign(char letter, std::uint8_t code);

    int letters_;
    int highest_;
    int lowest_;
    bool masks_lower_case_ = false;
    std::array<std::uint8_t, 256> codes_{};
    std::array<score_row, max_letters> scores_{};
    std::array<int, max_letters> row_gain_{};
};

struct scoring_scheme {
    substitution_matrix matrix;
    gap_costs gaps;
};

}  // namespace swsearch
