// From a record's stored header, or its line in a FASTA file, to its entries, with IDs as BLAST+ prints them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "io/deflines.hpp"

namespace swsearch::io::blast {

class header_decoder {
public:
    /// One or more entries, valid until the next call and as long as `bytes`. `ordinal` is the record's number among
    /// all volumes. Throws io::error, under `path`.
    [[nodiscard]] const std::vector<defline>& decode(std::string_view bytes, std::uint64_t ordinal,
                                                     std::string_view path);

    /// Whether an entry of the latest header has a bit, from 1, as an alias's MEMB_BIT names it.
    [[nodiscard]] bool is_member(std::size_t entry, std::uint64_t bit) const;

    /// What an entry views or leaves out. It is used again, so that a record needs no allocation.
    struct entry_store {
        std::string ids;
        std::string title;
        std::string further_taxa;
        std::vector<std::uint32_t> memberships;
    };

private:
    std::vector<defline> entries_;
    std::deque<entry_store> stores_;
};

/// Appends the header that a FASTA file's has for BLAST+ under -parse_deflines. A first word that is no ID in NCBI's
/// notation, such as gi|5|ref|NP_1.1|, is a local ID.
void append_parsed_header(std::string& text, std::string_view header);

}  // namespace swsearch::io::blast
