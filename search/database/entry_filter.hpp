#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/blast/entry_lists.hpp"
#include "io/sequences.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

/// A list that entries must be on, or must not.
template <class list>
struct given_list {
    list listed;
    bool is_wanted;
    std::string name;  ///< for messages
};

/// A target_filter with its lists read. It goes by headers, so it works on any database.
class entry_filter {
public:
    /// NCBI's taxonomy may lie beside the database's files. Throws io::error.
    entry_filter(const target_filter& wanted, const std::vector<std::string>& database_files);

    /// The records that pass, each with only its entries that do. The reader must not outlive this. At the end it warns
    /// of listed items that matched nothing. It throws io::error if nothing passes, or if a taxon that was named, or a
    /// whole list of taxa, matched nothing.
    [[nodiscard]] std::unique_ptr<io::sequence_reader> apply(std::unique_ptr<io::sequence_reader> source,
                                                             io::reader_options options) const;

    /// Of all the lists' contents.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }
    [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

private:
    class reader;

    void add_taxa(const std::vector<std::uint32_t>& taxa, bool are_wanted, const std::string& taxonomy);
    void add_ids(const std::string& name, bool are_wanted, bool are_gis);

    std::uint64_t hash_ = 0;
    std::vector<std::string> files_;
    std::vector<given_list<io::blast::taxon_list>> taxa_;
    std::vector<given_list<io::blast::id_list>> ids_;
    std::vector<std::uint32_t> named_taxa_;
    bool lacks_taxonomy_ = false;  ///< though descendants were to count
};

}  // namespace swsearch
