// The words and numbers that several of BLAST+'s formats share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/deflines.hpp"
#include "io/report/report_format.hpp"

namespace swsearch::io {

[[nodiscard]] std::string_view blast_program(const report_context& context);
/// Such as "BLASTP 2.17.0+".
[[nodiscard]] std::string blast_version(std::string_view program);
/// The first line of formats 0 and 7.
[[nodiscard]] std::string program_line(const report_context& context, const report_style& style);
/// What formats 5 and 15 cite in place of a paper.
[[nodiscard]] std::string program_reference(const report_context& context);

/// As in format 0.
[[nodiscard]] std::string short_evalue(double evalue);
[[nodiscard]] std::string short_bits(double bits, const report_style& style);

/// The two sequences over each other with their positions, as in format 0.
[[nodiscard]] std::string alignment_lines(const hit_row& hit, std::size_t line_columns);

/// With a space for each Ctrl-A, which joins titles in NCBI's files.
[[nodiscard]] std::string spaced_title(std::string_view title);
/// The same of a header's first line, or the ID of a record without a header.
[[nodiscard]] std::string record_title(std::string_view header);
/// Its ID and title, as formats 0 and 7 show them.
[[nodiscard]] std::string entry_title(const defline& entry, const report_style& style = {});

/// As in formats 5, 15 and 17, which number the queries unless their IDs were parsed.
struct query_name {
    query_name(std::size_t number, std::string_view header);

    std::string id;
    std::string title;
};

/// One of a target's entries in formats 5 and 15.
struct target_description {
    std::string id;
    std::string accession;
    std::string title;
    std::uint32_t taxon = 0;  ///< or 0 for none
    bool is_stored = false;   ///< in a BLAST database
};

/// A target from any other file is described as BLAST+ does with -subject.
[[nodiscard]] std::vector<target_description> descriptions_of(const hit_row& hit);

/// Where formats 5 and 15 say that an alignment lies. A translated range ascends, whatever its frame.
struct stated_range {
    stated_range(search_mode mode, const hit_side& side);

    std::size_t from;
    std::size_t to;
    int frame;  ///< 0 for a protein
};

}  // namespace swsearch::io
