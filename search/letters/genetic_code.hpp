#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch {

class genetic_code {
public:
    /// NCBI's numbers.
    [[nodiscard]] static std::vector<int> numbers();
    /// Throws std::out_of_range for any other number.
    explicit genetic_code(int number);

    /// Reads whole codons from the start or, on the minus strand, from the end. An ambiguous codon gives its amino acid
    /// if it can mean only one, else B, Z, J or X. A codon with a lower-case letter gives a lower-case letter.
    [[nodiscard]] std::string translate(std::string_view nucleotides, bool minus) const;

private:
    /// A set of bases in the low four bits, and whether the letter is lower-case in the fifth.
    std::array<std::uint8_t, 256> keys_{};
    std::array<std::uint8_t, 256> complement_keys_{};
    std::vector<char> amino_acids_;  ///< by three sets of bases
};

}  // namespace swsearch
