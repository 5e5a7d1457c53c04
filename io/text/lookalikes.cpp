#include "io/text/lookalikes.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

using piece_list = std::vector<std::string_view>;

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t usual_block = 10;
constexpr std::size_t shortest_oligo = 12;

bool is_lower_letter(char byte) {
    return byte >= 'a' && byte <= 'z';
}

bool is_letter(char byte) {
    return byte != '*' && is_residue(byte);
}

bool consists_of(std::string_view text, std::string_view bytes) {
    return text.find_first_not_of(bytes) == std::string_view::npos;
}

std::size_t count_among(std::string_view text, std::string_view upper_letters) {
    return std::ranges::count_if(text, [&](char byte) { return upper_letters.find(upper(byte)) != std::string::npos; });
}

std::string letters_of(std::string_view text) {
    std::string letters;
    std::ranges::copy_if(text, std::back_inserter(letters), is_letter);
    return upper_case(letters);
}

/// What lies between the separators, apart from numbers.
piece_list pieces_of(std::string_view text, std::string_view separators) {
    piece_list pieces;
    for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
        const std::string_view piece = text.substr(start, text.find_first_of(separators, start) - start);
        start += piece.size();
        if (!consists_of(piece, decimal_digits)) {
            pieces.push_back(piece);
        }
    }
    return pieces;
}

bool is_mostly_bases(std::string_view letters) {
    return count_among(letters, "ACGTUN") * 10 >= letters.size() * 7;
}

bool is_capitalized(std::string_view word) {
    return word.size() > 1 && is_letter(word.front()) && !is_lower_letter(word.front()) &&
           std::ranges::all_of(word.substr(1), is_lower_letter);
}

/// All of one length, apart from a shorter last one.
bool are_even_blocks(const piece_list& words) {
    const std::size_t block = words.front().size();
    return (words.size() > 2 || block == usual_block) && words.back().size() <= block &&
           std::all_of(words.begin(), words.end() - 1, [&](std::string_view word) { return word.size() == block; });
}

bool has_label_name(std::string_view piece) {
    const std::string letters = letters_of(piece);
    return is_listed(letters,
                     " ABY AMCA BBQ BHQ BIO DAB DDC DIG FAM HEX INVDT JOE JUN MGB NED PET ROX TAM TAMRA TET VIC"
                     " YAK ") ||
           (is_listed(letters, " AF AMC AMMC C CY DY IRD ") &&
            piece.find_first_of(decimal_digits) != std::string_view::npos);
}

std::string_view find_backbone_mark(std::string_view text) {
    std::string bases;
    std::size_t marks = 0;
    std::size_t first = std::string_view::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool before_base = text.substr(at + 1, 1).find_first_of("ACGTU") == 0;
        if (before_base && consists_of(text.substr(at, 1), "*mr")) {
            first = std::min(first, at);
            ++marks;
        } else if (is_residue(text[at])) {
            bases += text[at];
        }
    }
    const bool is_oligo = bases.size() >= shortest_oligo && consists_of(bases, "ACGTUN");
    return is_oligo && marks > 1 ? text.substr(first, 1) : "";
}

/// Whether the pieces are bases, apart from a few that might be labels. No alignment of proteins should pass.
bool is_labelled_oligo(const piece_list& pieces, auto is_label) {
    std::string bases;
    std::size_t other_letters = 0;
    bool has_known_label = false;
    for (const std::string_view piece : pieces) {
        if (is_label(piece)) {
            other_letters += has_label_name(piece) ? 0 : piece.size();
            has_known_label |= has_label_name(piece);
        } else {
            bases += letters_of(piece);
        }
    }
    const auto has = [&](std::string_view base) { return bases.find_first_of(base) != std::string::npos; };
    return bases.size() >= std::max(shortest_oligo, other_letters) && is_mostly_bases(bases) &&
           std::ranges::count_if(pieces, is_label) <= 6 &&
           ((has_known_label && other_letters == 0) || (has("A") && has("C") && has("G") && has("TU")));
}

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
    return list.find(std::string(" ").append(word).append(" ")) != std::string_view::npos;
}

bool is_annotation(std::string_view header) {
    return header.size() > 2 && header[2] == '_' &&
           is_listed(id_of(header), " aa_dssp aa_pred sa_dssp ss_conf ss_dssp ss_pred ");
}

bool has_run_of_residues(std::string_view line) {
    return std::ranges::any_of(pieces_of(line, " -"), [](std::string_view piece) {
        return all_residues(piece) &&
               (piece.size() > longest_placeholder || (piece.size() >= usual_block && all_nucleotides(piece)));
    });
}

bool is_prose(std::string_view line) {
    if (line.find(' ') == std::string_view::npos) {
        return false;
    }
    const piece_list words = pieces_of(line, " ,:;!?()[]\"");
    const std::string letters = letters_of(line);
    if (words.size() < 2 || letters.size() < 6 || all_nucleotides(letters)) {
        return false;
    }
    if (std::ranges::any_of(words, [](std::string_view word) {
            return is_listed(letters_of(word), " AVAILABLE ERROR FOUND SEQUENCE SEQUENCES UNAVAILABLE UNKNOWN ");
        })) {
        return true;
    }
    if (are_even_blocks(words) || line.find("--") != std::string_view::npos) {
        return false;
    }
    // Words are full of O and U, which proteins all but lack.
    const auto is_spoken = [](std::string_view word) {
        return word.size() > 1 && word.size() <= longest_placeholder && count_among(word, "OU") > 0 &&
               !all_nucleotides(word) && count_among(word, "AEIOUY") * 4 >= word.size();
    };
    const bool has_lower_case = std::ranges::any_of(line, is_lower_letter);
    return (is_capitalized(words.front()) && words.front().size() <= longest_placeholder) ||
           std::ranges::count_if(words, is_spoken) >= (has_lower_case ? 1 : 2);
}

bool is_placeholder(std::string_view text) {
    if (text.size() < 3 || text.size() > longest_placeholder) {
        return false;
    }
    const std::string letters = letters_of(text);
    if (letters == "NA") {
        return text.find_first_of("/<") != std::string_view::npos;
    }
    // The second list could be peptides, which are written in upper case.
    return text == "NaN" ||
           is_listed(letters,
                     " ERROR NODATA NONE NOSEQUENCE NOTAVAILABLE NOTFOUND NULL OBSOLETE SEQUENCEUNAVAILABLE"
                     " UNAVAILABLE UNDEFINED UNKNOWN ") ||
           (is_lower_letter(text[1]) && is_listed(letters, " DELETED EMPTY FAILED FALSE MISSING PENDING "));
}

bool is_bare_sequence(std::string_view line) {
    const piece_list blocks = pieces_of(line, " ");
    const std::string letters = letters_of(line);
    const auto is_stray = [](char byte) { return !is_residue(byte) && byte != '-' && byte != '.'; };
    if (std::ranges::any_of(blocks, [&](std::string_view block) { return std::ranges::any_of(block, is_stray); })) {
        return false;
    }
    // A short word before a long one is a name in a table.
    if (blocks.size() > 1 && blocks[0].size() < blocks[1].size()) {
        return false;
    }
    if (is_mostly_bases(letters) && (blocks.size() < 2 || all_nucleotides(letters))) {
        return true;
    }
    const auto is_block = [&](std::string_view block) {
        return block.size() >= usual_block ||
               (are_even_blocks(blocks) && (block.size() == 1 || (block.size() > 3 && letters.size() > 20)));
    };
    const bool is_word = blocks.front().size() <= longest_placeholder && is_capitalized(blocks.front());
    const std::size_t rare_letters = count_among(letters, "JOU");
    const bool has_lower_case = std::ranges::any_of(line, is_lower_letter);
    return std::all_of(blocks.begin(), blocks.end() - 1, is_block) && !is_word && !is_prose(line) &&
           rare_letters * (has_lower_case ? 20 : 8) <= letters.size();
}

bool is_three_letter_code(std::string_view residues) {
    for (std::size_t at = 0; at < residues.size(); at += 3) {
        if (!is_listed(upper_case(residues.substr(at, 3)),
                       " ALA ARG ASN ASP ASX CYS GLN GLU GLX GLY HIS ILE LEU LYS MET PHE PRO PYL SEC SER TER THR TRP"
                       " TYR VAL XAA * ")) {
            return false;
        }
    }
    return residues.size() >= 9;
}

std::string_view without_end_marks(std::string_view line) {
    constexpr std::string_view joints = " -";
    if (line.starts_with("5'")) {
        line.remove_prefix(std::min(line.find_first_not_of(joints, 2), line.size()));
    }
    if (const std::string_view trimmed = line.substr(0, line.find_last_not_of(' ') + 1); trimmed.ends_with("3'")) {
        line = trimmed.substr(0, trimmed.size() - 2);
        line = line.substr(0, line.find_last_not_of(joints) + 1);
    }
    return line;
}

std::string_view find_oligo_mark(std::string_view text) {
    // A run of dashes shows an alignment.
    const piece_list pieces = text.find("--") == std::string_view::npos ? pieces_of(text, " -\n") : piece_list{};
    if (pieces.empty()) {
        return "";
    }
    for (const std::string_view end : {pieces.front(), pieces.back()}) {
        if (pieces.size() > 1 && is_listed(upper_case(end), " BIOTIN CONH2 COOH H2N NH2 OH ")) {
            return end;
        }
    }
    if (pieces.size() == 2 && pieces[0] == "Ac" && std::ranges::none_of(pieces[1], is_lower_letter)) {
        return pieces[0];
    }
    // Inosine is no label, and a name made of nucleotide codes is one only at an end.
    const auto is_label = [&](std::string_view piece) {
        const bool at_end = piece.data() == pieces.front().data() || piece.data() == pieces.back().data();
        return count_among(piece, "EFJLOPQZ") > 0 || (at_end && has_label_name(piece));
    };
    const auto first = std::ranges::find_if(pieces, is_label);
    if (first == pieces.end() || !is_labelled_oligo(pieces, is_label)) {
        return find_backbone_mark(text);
    }
    // The whole of 6-FAM, Texas Red, BHQ-1 and MGB-NFQ.
    const auto last = std::find_if_not(first, pieces.end(), is_label) - 1;
    const auto start = first != pieces.begin() && has_label_name(first[-1]) ? first - 1 : first;
    const std::size_t from = start == pieces.begin() ? text.find_first_not_of(" -\n") : start->data() - text.data();
    const std::size_t to =
        last + 1 == pieces.end() ? text.find_last_not_of(" -\n") + 1 : last->data() + last->size() - text.data();
    return text.substr(from, to - from);
}

std::string_view bracketed_mark(std::string_view text) {
    constexpr std::string_view opening = "[({</";
    constexpr std::string_view closing = "])}>/";
    constexpr std::size_t longest = 40;
    const std::size_t kind = opening.find(text.front());
    const std::size_t end = kind == std::string_view::npos ? kind : text.substr(0, longest).find(closing[kind], 1);
    return end == std::string_view::npos ? "" : text.substr(0, end + 1);
}

}  // namespace swsearch::io
