#include "search/letters/frames.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <stdexcept>
#include "align_kernels/scoring/matrices.hpp"
#include "io/residues.hpp"

namespace swsearch {
namespace {

struct table {
    int number;
    std::string_view amino_acids;  ///< for TTT, TTC, TTA, TTG, TCT, ..., GGG
};

constexpr auto tables = std::to_array<table>({
    {1, "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {2, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSS**VVVVAAAADDEEGGGG"},
    {3, "FFLLSSSSYY**CCWWTTTTPPPPHHQQRRRRIIMMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {4, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {5, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSSSSVVVVAAAADDEEGGGG"},
    {6, "FFLLSSSSYYQQCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {9, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNNKSSSSVVVVAAAADDEEGGGG"},
    {10, "FFLLSSSSYY**CCCWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {11, "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {12, "FFLLSSSSYY**CC*WLLLSPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {13, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSSGGVVVVAAAADDEEGGGG"},
    {14, "FFLLSSSSYYY*CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNNKSSSSVVVVAAAADDEEGGGG"},
    {15, "FFLLSSSSYY*QCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {16, "FFLLSSSSYY*LCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {21, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNNKSSSSVVVVAAAADDEEGGGG"},
    {22, "FFLLSS*SYY*LCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {23, "FF*LSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {24, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSSKVVVVAAAADDEEGGGG"},
    {25, "FFLLSSSSYY**CCGWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {26, "FFLLSSSSYY**CC*WLLLAPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {27, "FFLLSSSSYYQQCCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {28, "FFLLSSSSYYQQCCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {29, "FFLLSSSSYYYYCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {30, "FFLLSSSSYYEECC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {31, "FFLLSSSSYYEECCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {32, "FFLLSSSSYY*WCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
    {33, "FFLLSSSSYYY*CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSSKVVVVAAAADDEEGGGG"},
});

constexpr unsigned lower_case_key = 16;

char common_meaning(std::string_view amino_acids, unsigned first, unsigned second, unsigned third) {
    std::string meanings;
    for (unsigned codon = 0; codon < 64; ++codon) {
        if (((first >> (codon / 16)) & (second >> (codon / 4 % 4)) & (third >> (codon % 4)) & 1U) != 0) {
            meanings += amino_acids[codon];
        }
    }
    if (!meanings.empty() && meanings.find_first_not_of(meanings.front()) == std::string::npos) {
        return meanings.front();
    }
    for (const std::string_view group : {"BDN", "ZEQ", "JIL"}) {
        if (meanings.find_first_not_of(group) == std::string::npos) {
            return group.front();
        }
    }
    return 'X';
}

}  // namespace

std::vector<int> genetic_code::numbers() {
    std::vector<int> all(tables.size());
    std::ranges::transform(tables, all.begin(), &table::number);
    return all;
}

genetic_code::genetic_code(int number) : amino_acids_(std::size_t{16} * 16 * 16) {
    const table& chosen = tables.at(std::ranges::find(tables, number, &table::number) - tables.begin());
    for (unsigned index = 0; index < amino_acids_.size(); ++index) {
        amino_acids_[index] = common_meaning(chosen.amino_acids, index / 256, index / 16 % 16, index % 16);
    }
    for (int byte = 0; byte < 256; ++byte) {
        const auto letter = static_cast<char>(byte);
        const unsigned case_key = byte >= 'a' ? lower_case_key : 0;
        keys_[byte] = static_cast<std::uint8_t>(bases_of(letter) | case_key);
        complement_keys_[byte] = static_cast<std::uint8_t>(bases_of(io::complement(letter)) | case_key);
    }
}

std::string genetic_code::translate(std::string_view nucleotides, bool minus) const {
    std::string protein(nucleotides.size() / 3, ' ');
    const auto read = [&protein, meaning = amino_acids_.data()](auto next, const std::uint8_t* keys) {
        for (char& letter : protein) {
            const unsigned first = keys[static_cast<unsigned char>(*next++)];
            const unsigned second = keys[static_cast<unsigned char>(*next++)];
            const unsigned third = keys[static_cast<unsigned char>(*next++)];
            // The bit that makes a letter lower-case is already set in the stop.
            letter = static_cast<char>(meaning[first % 16 * 256 + second % 16 * 16 + third % 16] |
                                       ((first | second | third) & lower_case_key) << 1U);
        }
    };
    if (minus) {
        read(nucleotides.rbegin(), complement_keys_.data());
    } else {
        read(nucleotides.begin(), keys_.data());
    }
    return protein;
}

frame_set::frame_set(strands chosen, std::optional<genetic_code> code)
    : frames_(code ? std::vector{1, 2, 3, -1, -2, -3} : std::vector{1, -1}), code_(std::move(code)) {
    std::erase_if(frames_, [chosen](int frame) { return chosen == (frame > 0 ? strands::minus : strands::plus); });
}

std::size_t frame_set::frame_length(std::size_t length, int frame) const {
    return translates() ? (length - std::min<std::size_t>(length, std::abs(frame) - 1)) / 3 : length;
}

letter_range frame_set::source(std::size_t length, int frame, letter_range range) const {
    const auto whole = static_cast<std::uint32_t>(length);
    if (translates()) {
        const std::uint32_t skipped = std::abs(frame) - 1;
        range = {.begin = skipped + 3 * range.begin, .end = skipped + 3 * range.end};
    }
    return frame > 0 ? range : letter_range{.begin = whole - range.end, .end = whole - range.begin};
}

std::string frame_set::read(std::string_view letters, int frame) const {
    if (code_) {
        return code_->translate(letters, frame < 0);
    }
    return frame < 0 ? io::reverse_complement(letters) : std::string(letters);
}

}  // namespace swsearch
