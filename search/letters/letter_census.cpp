#include "search/letters/letter_census.hpp"

#include <algorithm>

#include "io/residues.hpp"

namespace swsearch {

void letter_census::add(std::string_view residues) {
    if (is_full()) {
        return;
    }
    ++records_;
    residues_ += residues.size();
    // Masks and the gaps in an assembly tell nothing, however long they are.
    std::size_t telling = 0;
    for (std::size_t at = 0; at < residues.size() && telling < 100'000; ++at) {
        const char letter = io::upper(residues[at]);
        ++counts_[static_cast<unsigned char>(letter)];
        telling += letter == 'N' || letter == 'X' ? 0 : 1;
    }
}

void letter_census::add(const io::sequence_chunk& records) {
    for (std::size_t next = 0; next < records.size() && !is_full(); ++next) {
        add(records.residues[next]);
    }
}

double letter_census::count(std::string_view letters) const {
    double sum = 0;
    for (const unsigned char letter : letters) {
        sum += static_cast<double>(counts_[letter]);
    }
    return sum;
}

/// A quarter of a protein's letters are A, C, G or T, and a third are no nucleotide codes. So a few dozen without any
/// of the latter leave no doubt, however many ambiguity codes there are. But a short peptide can pass for either.
kind_verdict letter_census::verdict() const {
    using enum letter_kind;
    const double bases = count("ACGTU");
    const double strays = count("EFJLOPQZ*");
    const double inosines = count("I");
    const double known = bases + strays + inosines + count("RYKMSWBDHV");
    if (known == 0) {
        return {count("N") > count("X") ? nucleotide : unsure};
    }
    const double plain = bases / known;
    const bool varied =
        std::ranges::count_if(std::array{"A", "C", "G", "TU"}, [this](auto base) { return count(base) > 0; }) >= 3;
    if (varied && (plain >= 0.9 || (strays == 0 && known >= 12 && plain >= 2.0 / 3))) {
        return {nucleotide, known < 10};
    }
    if (varied && strays == 0 && inosines > 0 && known >= 12 && plain >= 0.4) {
        return {unsure};
    }
    if (strays + inosines > 0.02 * known) {
        return {protein, plain >= 0.7};
    }
    if (varied && known >= 60 && plain >= 0.25) {
        return {nucleotide, plain < 0.5};
    }
    return {plain < 0.5 ? protein : unsure, varied && known >= 12};
}

kind_verdict kind_of(const io::sequence_chunk& records) {
    letter_census census;
    census.add(records);
    return census.verdict();
}

}  // namespace swsearch
