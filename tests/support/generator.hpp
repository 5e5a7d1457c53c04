// Seeded random sequences and scoring schemes.
#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "align_kernels/scoring/profile.hpp"

namespace swsearch::test {

[[nodiscard]] scoring_scheme blosum62();
[[nodiscard]] std::vector<profile> profiles_of(const scoring_scheme& scheme, const std::vector<std::string>& queries);

class generator {
public:
    explicit generator(unsigned seed) : random_(seed) {}

    /// Both ends are included.
    [[nodiscard]] int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
    /// From 1 to `most`, with every order of magnitude as likely as any other.
    [[nodiscard]] std::size_t length(std::size_t most);

    /// Mostly the 20 amino acids, with some rare letters and lower case.
    [[nodiscard]] std::string protein(std::size_t length);
    /// Mostly the four bases, with some ambiguity codes, U and lower case.
    [[nodiscard]] std::string dna(std::size_t length);
    /// Only A, C, G and T.
    [[nodiscard]] std::string bases(std::size_t length);
    /// With substitutions, insertions, deletions and unrelated ends.
    [[nodiscard]] std::string relative(std::string_view sequence);
    [[nodiscard]] std::vector<std::string> proteins(std::size_t count, std::size_t longest);
    /// About one in four is a relative of a query.
    [[nodiscard]] std::vector<std::string> targets(const std::vector<std::string>& queries, std::size_t count,
                                                   std::size_t longest);

    /// One of NCBI's, or an asymmetric one at a scale that may overflow any cell; gap costs from free to prohibitive.
    [[nodiscard]] scoring_scheme scheme();
    /// Rows for a query to have of its own: those that it has, each score changed by up to half of the highest.
    [[nodiscard]] std::vector<score_row> rows_for(const profile& query);

private:
    /// One letter in sixteen is any of them, and the others are among the first `common`.
    [[nodiscard]] std::string draw(std::size_t length, std::string_view letters, std::size_t common);

    std::mt19937 random_;
};

}  // namespace swsearch::test
