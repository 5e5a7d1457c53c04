// Lists of IDs or of taxa, by which aliases and users choose entries.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/deflines.hpp"

namespace swsearch::io::blast {

// The functions that take a file's bytes throw io::error, under `path`.

class id_list {
public:
    /// Text with an ID or an accession on each line, or what `blastdb_aliastool -seqid_file_in` makes of that.
    [[nodiscard]] static id_list of_ids(std::string_view bytes, std::string_view path);
    /// GI numbers, as text or in NCBI's binary form.
    [[nodiscard]] static id_list of_gis(std::string_view bytes, std::string_view path);

    /// An accession without a version stands for all its versions.
    [[nodiscard]] bool has(const defline& entry) const;

private:
    void add(std::string_view id);

    std::vector<std::string> keys_;  ///< sorted
};

class taxon_list {
public:
    explicit taxon_list(std::vector<std::uint32_t> taxa);
    /// As text or in NCBI's binary form.
    taxon_list(std::string_view bytes, std::string_view path);

    /// Whether one of the entry's taxa is on the list.
    [[nodiscard]] bool has(const defline& entry) const { return has_taxon(entry, true); }
    /// Whether one of them is not.
    [[nodiscard]] bool lacks(const defline& entry) const { return has_taxon(entry, false); }

private:
    [[nodiscard]] bool has_taxon(const defline& entry, bool listed) const;

    std::vector<std::uint32_t> taxa_;  ///< sorted
};

}  // namespace swsearch::io::blast
