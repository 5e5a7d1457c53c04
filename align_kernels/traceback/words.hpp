// Words: runs of identical bases, which megablast asks of an alignment. In place of one of a word's bases, the target
// may have an ambiguity code that stands for it, since BLAST+ takes such a code for one of its bases when it looks for
// words. Other codes and masked letters break a run.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/profile.hpp"
#include "align_kernels/traceback/alignment.hpp"

namespace swsearch {

/// Follows a diagonal, one pair of letters after the other.
class word_run {
public:
    void add(const substitution_matrix& matrix, char query, char target);
    /// Of the longest word that ends with the latest pair.
    [[nodiscard]] std::size_t length() const { return length_; }

private:
    std::size_t length_ = 0;
    std::size_t identical_ = 0;  ///< since the latest ambiguity code
};

[[nodiscard]] bool has_word(const profile& query, std::string_view target, const alignment& path, std::size_t word);

/// Finds the cells of the words of that length, and those that a path from a word or to a word reaches without a
/// stretch below -max_drop. `take` gets them as boxes of one column, which may overlap. The time follows their number
/// and the sequences' lengths. A stop leaves them incomplete.
void find_reach_of_words(const profile& query, std::string_view target, std::size_t word, int max_drop,
                         const std::function<void(const box&)>& take, const std::stop_token& stop);

/// The best alignment that has a word, lies in the corridor, and has no hidden cell. The corridor has one box for each
/// of some consecutive target letters.
[[nodiscard]] std::optional<scored_alignment> best_with_word(const profile& query, std::string_view target,
                                                             std::size_t word, std::span<const box> corridor,
                                                             std::span<const box> hidden);

}  // namespace swsearch
