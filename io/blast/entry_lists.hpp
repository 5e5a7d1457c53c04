// Lists of IDs or of taxa, by which aliases and users choose entries.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/deflines.hpp"

namespace swsearch::io::blast {

// The functions that take a file's bytes throw io::error, under `path`.

/// A flag for each item of a list, set once an entry has matched it.
using item_flags = std::vector<bool>;

class id_list {
public:
    /// Text with IDs or accessions between white space or commas, or what `blastdb_aliastool -seqid_file_in` makes of
    /// that. Of a line that starts with '>', only the first word counts.
    [[nodiscard]] static id_list of_ids(std::string_view bytes, std::string_view path);
    /// GI numbers, as text or in NCBI's binary form.
    [[nodiscard]] static id_list of_gis(std::string_view bytes, std::string_view path);

    /// An accession without a version stands for all its versions, and an item without capitals for any case.
    [[nodiscard]] bool has(const defline& entry, item_flags* matched = nullptr) const;
    /// As they were written.
    [[nodiscard]] const std::vector<std::string>& items() const { return items_; }
    /// Whether a line has more than one item.
    [[nodiscard]] bool has_crowded_line() const { return has_crowded_line_; }

private:
    void add(std::string_view id);
    void add_word(std::string_view word);

    std::vector<std::string> items_;
    std::vector<std::pair<std::string, std::size_t>> keys_;  ///< sorted, each with the number of its item
    bool has_lower_case_item_ = false;
    bool has_crowded_line_ = false;
};

class taxon_list {
public:
    explicit taxon_list(std::vector<std::uint32_t> taxa);
    /// As text or in NCBI's binary form.
    taxon_list(std::string_view bytes, std::string_view path);

    /// Lets each taxon stand for its descendants too, by NCBI's taxonomy4blast.sqlite3. Throws io::error.
    void add_descendants(const std::string& taxonomy_path);

    /// How many of the entry's taxa are on the list.
    [[nodiscard]] std::size_t count_in(std::span<const std::uint32_t> taxa, item_flags* matched = nullptr) const;
    [[nodiscard]] bool has(const defline& entry) const { return count_in(entry.taxa()) > 0; }
    /// Those that were listed, in order and each once.
    [[nodiscard]] const std::vector<std::uint32_t>& items() const { return items_; }
    /// Sorted, each with the number of the item that stands for it.
    [[nodiscard]] const std::vector<std::array<std::uint32_t, 2>>& members() const { return members_; }

private:
    std::vector<std::uint32_t> items_;
    std::vector<std::array<std::uint32_t, 2>> members_;
};

}  // namespace swsearch::io::blast
