#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "io/blast/entry_lists.hpp"
#include "io/sequences.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

/// A target_filter with its lists read. It goes by headers, so it works on any database.
class entry_filter {
public:
    /// Throws io::error.
    explicit entry_filter(const target_filter& wanted);

    /// The records that pass, each with only its entries that do. The reader must not outlive this. It throws
    /// io::error if nothing passes, or if the database lacks the taxa that are asked about.
    [[nodiscard]] std::unique_ptr<io::sequence_reader> apply(std::unique_ptr<io::sequence_reader> source,
                                                             std::stop_token stop) const;

    [[nodiscard]] bool passes(const io::defline& entry) const;
    [[nodiscard]] bool needs_taxa() const { return taxa_ || unwanted_taxa_; }
    /// Of all the lists' contents.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }
    [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

private:
    io::blast::taxon_list take_taxa(const std::vector<std::uint32_t>& taxa, std::uint64_t role);
    io::blast::id_list read_ids(const std::string& name, std::uint64_t role);

    std::uint64_t hash_ = 0;
    std::vector<std::string> files_;
    std::optional<io::blast::taxon_list> taxa_;
    std::optional<io::blast::taxon_list> unwanted_taxa_;
    std::optional<io::blast::id_list> ids_;
    std::optional<io::blast::id_list> unwanted_ids_;
};

}  // namespace swsearch
