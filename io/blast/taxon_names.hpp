#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace swsearch::io::blast {

/// NCBI's taxdb.bti and taxdb.btd, if they are in the current folder or on $BLASTDB. Safe from any thread.
class taxon_names {
public:
    /// Throws io::error if they are damaged.
    taxon_names();

    /// Empty if unknown.
    [[nodiscard]] std::string scientific(std::uint32_t taxon) const;

private:
    struct files;
    std::shared_ptr<const files> files_;
};

}  // namespace swsearch::io::blast
