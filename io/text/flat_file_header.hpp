#pragma once

#include <string>
#include <string_view>

namespace swsearch::io {

/// Makes a FASTA header of the lines that precede the sequence in a GenBank, EMBL or UniProt record. SeqAn3's
/// readers are not used: they take the first "SQ" in an EMBL record's text for the start of its sequence, and name no
/// lines in errors.
class flat_file_header {
public:
    [[nodiscard]] static bool starts_record(std::string_view line);
    /// The files of a GenBank release have a few lines before their first record.
    [[nodiscard]] static bool starts_banner(std::string_view line);

    /// False at the line that announces the sequence or ends the record.
    [[nodiscard]] bool read(std::string_view line);
    [[nodiscard]] bool ran_into_next_record() const { return records_ > 1; }
    /// Whether a LOCUS line gave this length.
    [[nodiscard]] bool states_length(std::size_t residues) const { return length_ == std::to_string(residues); }

    /// The accession with its version if the record gives them, else its name; then the description.
    [[nodiscard]] std::string text() const;

private:
    std::string name_;
    std::string length_;
    std::string accession_;
    std::string versioned_;
    std::string description_;
    bool in_description_ = false;
    int records_ = 0;
};

}  // namespace swsearch::io
