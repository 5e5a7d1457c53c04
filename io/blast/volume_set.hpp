// From the names of BLAST databases, through their aliases, to volumes and the parts of them that are meant.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/blast/entry_lists.hpp"

namespace swsearch::io::blast {

/// What one alias file asks of the records under it.
struct subset {
    std::uint64_t first = 0;  ///< ordinals, among the records of all volumes
    std::uint64_t end = UINT64_MAX;
    std::optional<std::string> mask;  ///< a bit for each record of a volume, highest first
    std::uint64_t membership_bit = 0;
    bool leaves_models_out = false;  ///< RefSeq's predicted entries, such as XP_000001
    std::optional<id_list> gis{};
    std::optional<id_list> ids{};
    std::optional<taxon_list> taxa{};
};

/// The subsets on one way from a name to a volume. An entry is taken if it is in all the subsets of some route.
using route = std::vector<std::shared_ptr<const subset>>;

struct chosen_volume {
    std::string stem;
    std::vector<route> routes;
    std::uint64_t residues;
};

struct volume_set {
    bool nucleotides;
    std::string name;
    std::vector<chosen_volume> volumes{};  ///< each once, in BLAST+'s order: that of their names
    std::vector<std::string> files{};      ///< all that decide the records
    std::vector<std::size_t> named{};      ///< for each name, the place of its alias or index among the files
    /// The size that the alias at the top tells BLAST+ to assume for E-values, if there is only one name.
    std::optional<std::uint64_t> stated_residues{};
};

/// Names lie between spaces, and may be in double quotes.
[[nodiscard]] std::vector<std::string> split_names(std::string_view text);

/// The path, without an ending, of an alias or a volume of this name in the current folder or on $BLASTDB.
[[nodiscard]] std::optional<std::string> find_database(const std::string& name, bool nucleotides);

/// Takes what find_database gave. Throws io::error for a file that is missing or damaged, or that cannot be followed.
[[nodiscard]] volume_set resolve_volumes(const std::vector<std::string>& stems, bool nucleotides);

}  // namespace swsearch::io::blast
