#include "io/blast/volume.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "io/error.hpp"

namespace swsearch::io::blast {
namespace {

// A gap is no residue, but to drop it would shift the coordinates that blastdbcmd takes. So code 0 is an unknown one.
constexpr std::string_view amino_acid_codes = "XABCDEFGHIKLMNPQRSTVWXYZU*OJ";
constexpr std::string_view ambiguity_codes = "NACMGRSVTWYHKDBN";

/// Codes 1 to 23 are the alphabet without J, O and U, so sixteen at a time need no table. False if there are others.
bool spell_common_amino_acids(std::string_view codes, char* letters) {
    using block = std::uint8_t __attribute__((vector_size(16)));
    using signed_block = std::int8_t __attribute__((vector_size(16)));
    if (codes.size() < sizeof(block)) {
        return false;
    }
    block highest{};
    const auto spell_at = [&](std::size_t position) {
        block index;
        std::memcpy(&index, codes.data() + position, sizeof index);
        index -= 1;
        highest = highest > index ? highest : index;
        // A comparison that holds is -1.
        const auto place = std::bit_cast<signed_block>(index);
        const block letter = index + 'A' - std::bit_cast<block>((place > 8) + (place > 12) + (place > 17));
        std::memcpy(letters + position, &letter, sizeof letter);
    };
#pragma GCC unroll 2
    for (std::size_t position = 0; position + sizeof(block) < codes.size(); position += sizeof(block)) {
        spell_at(position);
    }
    spell_at(codes.size() - sizeof(block));
    const auto others = std::bit_cast<std::array<std::uint64_t, 2>>(highest > 22);
    return (others[0] | others[1]) == 0;
}

std::size_t spell_protein(std::string_view codes, std::string_view after, char* letters, std::string_view path) {
    if (after.front() != 0) {
        refuse_damaged(path, "a sequence does not end where the index says");
    }
    if (spell_common_amino_acids(codes, letters)) {
        return codes.size();
    }
    if (!codes.empty() && codes.find_first_not_of('\0') == std::string_view::npos) {
        refuse_damaged(path, "a sequence is all zeros");
    }
    for (const std::uint8_t code : codes) {
        if (code >= amino_acid_codes.size()) {
            refuse_damaged(path, "a sequence has a code that is no amino acid");
        }
        *letters++ = amino_acid_codes[code];
    }
    return codes.size();
}

/// A count of words, and then runs of one code. The count's top bit says that each run takes two words, not one.
void spell_ambiguities(field_reader fields, std::span<char> letters) {
    const std::uint64_t count = fields.big(4);
    const bool is_wide = count >> 31U != 0;
    if ((count & 0x7fff'ffffU) * 4 != fields.rest.size()) {
        refuse_damaged(fields.path, "a sequence's ambiguities do not end where the index says");
    }
    while (!fields.rest.empty()) {
        const std::uint64_t word = fields.big(4);
        const std::uint64_t length = 1 + (is_wide ? word >> 16U & 0xfffU : word >> 24U & 0xfU);
        const std::uint64_t start = is_wide ? fields.big(4) : word & 0xff'ffffU;
        if (start + length > letters.size()) {
            refuse_damaged(fields.path, "an ambiguity lies outside its sequence");
        }
        std::ranges::fill(letters.subspan(start, length), ambiguity_codes[word >> 28U]);
    }
}

/// Four bases to a byte. The last byte has in its lowest bits how many it holds.
std::size_t spell_bases(std::string_view packed, std::string_view ambiguities, char* letters, std::string_view path) {
    static constexpr auto quartets = [] {
        std::array<std::array<char, 4>, 256> table{};
        for (unsigned i = 0; i < 4 * table.size(); ++i) {
            table[i / 4][i % 4] = "ACGT"[i / 4 >> (6 - 2 * (i % 4)) & 3U];
        }
        return table;
    }();
    const std::size_t whole_bytes = packed.size() - 1;
    for (std::size_t i = 0; i < whole_bytes; ++i) {
        std::memcpy(letters + 4 * i, quartets[static_cast<std::uint8_t>(packed[i])].data(), 4);
    }
    const auto last = static_cast<std::uint8_t>(packed.back());
    std::memcpy(letters + 4 * whole_bytes, quartets[last].data(), 3);
    const std::size_t length = 4 * whole_bytes + last % 4;
    if (!ambiguities.empty()) {
        spell_ambiguities({ambiguities, path}, {letters, length});
    }
    return length;
}

}  // namespace

std::array<std::string, 3> volume::files_of(const std::string& stem, bool nucleotides) {
    const std::string start = stem + (nucleotides ? ".n" : ".p");
    return {start + "in", start + "hr", start + "sq"};
}

volume::volume(const std::string& stem, bool nucleotides)
    : nucleotides_(nucleotides),
      index_(files_of(stem, nucleotides)[0]),
      headers_(files_of(stem, nucleotides)[1]),
      sequences_(files_of(stem, nucleotides)[2]) {
    const auto next_number = [&](std::size_t width) {
        std::string bytes(width, '\0');
        index_.read(tables_start_, bytes);
        tables_start_ += width;
        return big_endian(bytes);
    };
    const std::uint64_t version = next_number(4);
    if (version != 4 && version != 5) {
        throw error(index_path(), "it is damaged, or not the index of a BLAST database of version 4 or 5");
    }
    if (next_number(4) != (nucleotides ? 0 : 1)) {
        refuse_damaged(index_path(), "its kind of sequence is not that of its name");
    }
    // A title and a date. Version 5 has the volume's number before them, and a file's name between them.
    tables_start_ += version == 5 ? 4 : 0;
    for (int text = version == 5 ? 3 : 2; text > 0; --text) {
        const std::uint64_t length = next_number(4);
        tables_start_ += length;
    }
    records_ = next_number(4);
    residues_ = __builtin_bswap64(next_number(8));  // the only number with its lowest byte first
    next_number(4);                                 // the longest sequence

    const std::uint64_t table_bytes = 4 * (records_ + 1);
    if (index_.size() != tables_start_ + (nucleotides ? 3 : 2) * table_bytes) {
        refuse_damaged(index_path(), "its size does not fit its number of sequences");
    }
    for (std::uint64_t table_end = tables_start_; const stored_file* file : {&headers_, &sequences_}) {
        table_end += table_bytes;
        if (const std::uint64_t size = big_endian(index_.read_up_to(table_end - 4, 4)); size != file->size()) {
            refuse_damaged(file->path(), "it has " + std::to_string(file->size()) + " bytes, and " + index_path() +
                                             " says " + std::to_string(size));
        }
    }
}

std::vector<record_place> volume::places(std::uint64_t first, std::size_t count) const {
    std::vector<record_place> found(count + 1);
    std::string words(4 * found.size(), '\0');
    const auto read_table = [&](std::uint64_t table, std::uint32_t record_place::* column) {
        index_.read(tables_start_ + 4 * (table * (records_ + 1) + first), words);
        for (std::size_t i = 0; i < found.size(); ++i) {
            found[i].*column = big_endian({&words[4 * i], 4});
        }
    };
    read_table(0, &record_place::header);
    read_table(1, &record_place::sequence);
    if (nucleotides_) {
        read_table(2, &record_place::ambiguities);
    }
    bool are_valid = found.back().header <= headers_.size() && found.back().sequence <= sequences_.size();
    for (std::size_t i = 0; i < count; ++i) {
        record_place& place = found[i];
        const record_place& next = found[i + 1];
        are_valid = are_valid && place.header < next.header && place.sequence < next.sequence;
        if (nucleotides_) {
            are_valid = are_valid && place.sequence < place.ambiguities && place.ambiguities <= next.sequence;
        } else {
            place.ambiguities = next.sequence - 1;
        }
    }
    if (!are_valid) {
        refuse_damaged(index_path(), "its positions are out of order");
    }
    return found;
}

std::string_view file_window::view(const stored_file& file, std::uint64_t begin, std::uint64_t end) {
    constexpr std::uint64_t ahead = std::uint64_t{128} << 10U;
    if (begin < start_ || end > start_ + buffer_.size()) {
        start_ = begin;
        buffer_.resize(std::max(end, std::min(begin + ahead, file.size())) - begin);
        file.read(start_, buffer_);
    }
    return {buffer_.data() + (begin - start_), end - begin};
}

std::string_view volume::header(const record_place* place, file_window& window) const {
    return window.view(headers_, place->header, place[1].header);
}

std::size_t volume::room_for(const record_place* place) const {
    const std::size_t bytes = place->ambiguities - place->sequence;
    return nucleotides_ ? 4 * bytes - 1 : bytes;
}

std::size_t volume::read_letters(const record_place* place, char* room, file_window& window) const {
    const std::string_view stored = window.view(sequences_, place->sequence, place[1].sequence);
    const std::size_t codes = place->ambiguities - place->sequence;
    return (nucleotides_ ? spell_bases : spell_protein)(stored.substr(0, codes), stored.substr(codes), room,
                                                        sequences_.path());
}

}  // namespace swsearch::io::blast
