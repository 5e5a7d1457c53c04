// One volume of a BLAST database: an index, a file of headers and a file of sequences.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/blast/stored_file.hpp"

namespace swsearch::io::blast {

/// Where a record lies in the two files. Each of its parts ends where the next record's begins.
struct record_place {
    std::uint32_t header;
    std::uint32_t sequence;
    std::uint32_t ambiguities;  ///< they follow the bases; for a protein, the zero byte after its residues
};

/// Reads ahead in one file, but no more than stays in the processor's cache.
class file_window {
public:
    /// Valid until the next call.
    std::string_view view(const stored_file& file, std::uint64_t begin, std::uint64_t end);

private:
    std::string buffer_;
    std::uint64_t start_ = 0;
};

/// Safe from any thread. Each call throws io::error, with the name of the file that is at fault.
class volume {
public:
    /// Checks that the files have the sizes that the index gives them.
    volume(const std::string& stem, bool nucleotides);
    /// The index first.
    [[nodiscard]] static std::array<std::string, 3> files_of(const std::string& stem, bool nucleotides);

    [[nodiscard]] std::uint64_t records() const { return records_; }
    [[nodiscard]] std::uint64_t residues() const { return residues_; }
    [[nodiscard]] const std::string& index_path() const { return index_.path(); }
    [[nodiscard]] const std::string& header_path() const { return headers_.path(); }

    /// Of `count` records and of what follows them, checked to be in order and within the files.
    [[nodiscard]] std::vector<record_place> places(std::uint64_t first, std::size_t count) const;

    // These take a place that has its successor behind it.

    [[nodiscard]] std::string_view header(const record_place* place, file_window& window) const;
    /// No less than the number of residues, and at most three more.
    [[nodiscard]] std::size_t room_for(const record_place* place) const;
    /// Writes the residues as letters to that much room, and returns their number.
    std::size_t read_letters(const record_place* place, char* room, file_window& window) const;

private:
    bool nucleotides_;
    stored_file index_;
    stored_file headers_;
    stored_file sequences_;
    std::uint64_t records_ = 0;
    std::uint64_t residues_ = 0;
    std::uint64_t tables_start_ = 0;
};

}  // namespace swsearch::io::blast
