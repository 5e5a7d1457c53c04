#pragma once

#include <string>
#include <string_view>

namespace swsearch::io {

/// Makes a FASTA header of the lines that precede the sequence in a GenBank or EMBL record. SeqAn3's readers are not
/// used: they take the first "SQ" in an EMBL record's text for the start of its sequence, and name no lines in errors.
class flat_file_header {
public:
    [[nodiscard]] static bool starts_record(std::string_view line);

    /// False at the line that announces the sequence or ends the record.
    [[nodiscard]] bool read(std::string_view line);
    [[nodiscard]] bool ran_into_next_record() const { return records_ > 1; }

    /// The accession with its version if the record gives them, else its name; then the description.
    [[nodiscard]] std::string text() const { return id_ + description_; }

private:
    std::string id_;
    std::string description_;
    bool in_description_ = false;
    int records_ = 0;
};

}  // namespace swsearch::io
