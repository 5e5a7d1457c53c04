// Which files a search reads, and which of their records.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace swsearch {

/// A record stays if one of its entries passes every list that is given.
struct target_filter {
    std::optional<std::vector<std::uint32_t>> taxa{};
    std::vector<std::uint32_t> unwanted_taxa{};
    std::string id_list{};  ///< a file; empty for none
    std::string unwanted_id_list{};

    [[nodiscard]] bool keeps_all() const {
        return !taxa && unwanted_taxa.empty() && id_list.empty() && unwanted_id_list.empty();
    }
};

struct database_choice {
    /// Files, or BLAST databases, of which one name may hold several between spaces.
    std::vector<std::string> names;
    /// Whether a BLAST database of nucleotides is wanted, or of proteins. If not set, a name must have only one.
    std::optional<bool> nucleotides{};
    /// Whether a BLAST database goes before a file of the same name, as makeblastdb leaves them.
    bool prefers_blast = false;
    target_filter filter{};
    bool maps = true;  ///< as in io::reader_options
};

}  // namespace swsearch
