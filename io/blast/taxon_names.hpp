#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace swsearch::io::blast {

/// In the order of the file.
enum class taxon_name : std::uint8_t { scientific, common, blast, kingdom };

/// NCBI's taxdb.bti and taxdb.btd, if they are in the current folder or on $BLASTDB. Safe from any thread.
class taxon_names {
public:
    /// Throws io::error if they are damaged.
    taxon_names();

    /// Empty if unknown.
    [[nodiscard]] std::string of(std::uint32_t taxon, taxon_name kind = taxon_name::scientific) const;

private:
    struct files;
    std::shared_ptr<const files> files_;
};

}  // namespace swsearch::io::blast
