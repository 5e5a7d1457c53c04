// What a record's header says about it. A header from a text file is one line. One from a BLAST database goes on, after
// a line feed, with what BLAST+ knows besides, so that this travels wherever the header does.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch::io {

/// One of the entries that share a sequence. It views the header.
struct defline {
    std::string_view id;                 ///< as BLAST+'s sseqid
    std::string_view accession;          ///< sacc
    std::string_view accession_version;  ///< saccver
    std::string_view title;              ///< stitle: it starts with the ID unless `has_parsed_id`
    std::optional<std::uint32_t> taxon;  ///< none in a text file; a BLAST database has 0 for none
    bool has_parsed_id = false;          ///< whether makeblastdb ran with -parse_seqids
    /// For a BLAST database, the ID that formats 5 and 15 show, such as gnl|BL_ORD_ID|7 or gi|5|ref|NP_1.1|; else
    /// empty.
    std::string_view stored_id;
    /// Each after a comma. NCBI gives an entry that many species share their common ancestor as `taxon`, and them here.
    std::string_view further_taxa{};

    /// `taxon`, and the further ones.
    [[nodiscard]] std::vector<std::uint32_t> taxa() const;
};

/// The first entry's ID and title, as in a FASTA file.
[[nodiscard]] inline std::string_view header_line(std::string_view header) {
    return header.substr(0, header.find('\n'));
}

/// At least one.
[[nodiscard]] std::vector<defline> deflines_of(std::string_view header);
/// The same, into a list that is used again.
void deflines_of(std::string_view header, std::vector<defline>& entries);

/// Appends the header of a BLAST database's record, from one or more entries. None of their texts may hold a line feed,
/// and only a title white space.
void append_header(std::string& text, std::span<const defline> entries);

/// The letters of a record that lie before and after the part of it that is searched.
struct record_cut {
    std::size_t before = 0;
    std::size_t after = 0;

    [[nodiscard]] std::size_t letters() const { return before + after; }
};

/// Ends a header with that.
void append_cut(std::string& text, record_cut cut);
[[nodiscard]] record_cut cut_of(std::string_view header);

}  // namespace swsearch::io
